"""Solves each sudoku of a file and proves it unique. The rules are ground once, and the givens are assumptions."""

import sys
from pathlib import Path

import clingo

# What is learnt from one puzzle only slows the next.
control = clingo.Control(["--models=2", "--const", "box=3", "--forget-on-step=lemmas", *sys.argv[2:]])
control.load(str(Path(__file__).with_name("sudoku.lp")))
control.ground([("base", [])])
literals = {}
for atom in control.symbolic_atoms.by_signature("digit", 3):
    row, column, digit = (argument.number for argument in atom.symbol.arguments)
    literals[9 * row + column - 10, str(digit)] = atom.literal

for line in Path(sys.argv[1]).read_text().split():
    found = []
    givens = [literals[given] for given in enumerate(line) if given[1] != "."]
    # clingo writes a model far faster than Python can read it.
    control.solve(givens, on_model=lambda model: found.append(str(model)))
    print(["unsolvable", "unique", "multiple"][len(found)], *found[:1])
