"""Each kind of logic puzzle, as puz's settings and as clingo's facts. An instance is rows of symbols."""

import itertools
import math
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUNDLED = HERE.parent.parent / "puzzles"
OWN = HERE.parent / "puzzles" / "arrangements"


def read(name):
    return [line.split() for line in (HERE / f"{name}.txt").read_text().splitlines()]


def picture(rows):
    return "/".join(" ".join(map(str, row)) for row in rows)


def entries(rows):
    return [(r, c, str(symbol)) for r, row in enumerate(rows, 1) for c, symbol in enumerate(row, 1)]


def clues(rows):
    return [f"clue({r},{c},{symbol})." for r, c, symbol in entries(rows) if symbol.isdigit()]


class Clued:
    """Slitherlink and nurikabe."""

    def __init__(self, name):
        self.program = BUNDLED / f"{name}.puz"

    def settings(self, rows):
        return {"clue": picture(rows)}

    def facts(self, rows):
        return [f"cell(1..{len(rows)},1..{len(rows[0])}).", *clues(rows)]


class Sudoku:
    program = BUNDLED / "sudoku.puz"

    def settings(self, rows):
        return {"given": picture(rows), "box": math.isqrt(len(rows))}

    def facts(self, rows):
        return [f"#const box={math.isqrt(len(rows))}.", *clues(rows)]


class Killer:
    program = OWN / "killer.puz"

    def settings(self, rows):
        return {"cage": picture(rows), "box": 3}

    def facts(self, rows):
        symbols = [symbol for _, _, symbol in entries(rows)]
        facts = [f"cage({symbol.split(':')[0]},{r},{c})." for r, c, symbol in entries(rows)]
        for symbol in dict.fromkeys(symbols):
            cage, total = map(int, symbol.split(":"))
            mixes = (mix for mix in itertools.combinations(range(1, 10), symbols.count(symbol)) if sum(mix) == total)
            facts += [f"mix({cage},{number},{digit})." for number, mix in enumerate(mixes) for digit in mix]
        return ["#const box=3.", *facts]


class Akari:
    program = BUNDLED / "akari.puz"

    def settings(self, rows):
        return {"board": picture(rows)}

    def facts(self, rows):
        return [f"open({r},{c})." for r, c, symbol in entries(rows) if symbol == "."] + clues(rows)


class Nonogram:
    """The instance is the finished picture. The solvers see only its runs."""

    program = BUNDLED / "nonogram.puz"

    def runs(self, lines):
        return [[len(run) for run in "".join(line).split(".") if run] for line in lines]

    def settings(self, rows):
        return {"across": self.runs(rows), "downward": self.runs(zip(*rows))}

    def facts(self, rows):
        facts = [f"at(row({r}),{c},({r},{c})). at(column({c}),{r},({r},{c}))." for r, c, _ in entries(rows)]
        for name, lines in [("row", rows), ("column", list(zip(*rows)))]:
            for line, runs in enumerate(self.runs(lines), 1):
                slack = len(lines[0]) + 1 - sum(runs) - len(runs)
                for number, length in enumerate(runs):
                    earliest = 1 + sum(runs[:number]) + number
                    facts.append(f"run({name}({line}),{number},{length},{earliest},{earliest + slack}).")
        return facts


KINDS = {
    "sudoku": Sudoku(),
    "killer": Killer(),
    "slitherlink": Clued("slitherlink"),
    "nurikabe": Clued("nurikabe"),
    "nonogram": Nonogram(),
    "akari": Akari(),
}


def flags(kind, rows):
    return [word for name, value in KINDS[kind].settings(rows).items() for word in ["--set", f"{name}={value}"]]
