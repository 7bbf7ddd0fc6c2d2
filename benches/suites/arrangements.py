"""Arrangements on `dfs` beside clingo, CP-SAT, Gecode and a hand-written bitmask search."""

import functools
import itertools
import json
import random
import re

from harness import BENCHES, PUZZLES, Failed
from instances.kinds import KINDS, OWN, flags, read

MODELS = BENCHES / "peers" / "arrangements"
QUEENS = {12: 14200, 14: 365596, 15: 2279184}
PENTOMINOES = "##/.##/.# ##### ####/# ##/.### ##/##/# ###/.#/.# #.#/### #/#/### #/##/.## .#/###/.# ####/.# ##/.#/.##"


def clingo(bench, *arguments, models, cap=120):
    """The number of models, and clingo's own account of its CPU time, are in its output."""
    command = [bench.python("clingo==5.8.3"), "-m", "clingo", "--quiet", *arguments]
    run = bench.run("clingo", command, cap=cap, statuses=(0, 10, 20, 30))
    return run.expect(models, lambda text: re.search(r"Models +: (\S+)", text)[1])


def counters(bench, count, *, asp, cpsat, minizinc):
    python = bench.python("ortools==9.15.6755")
    command = [bench.program("minizinc"), "--solver", "gecode", "--all-solutions", "--non-unique", *minizinc]
    gecode = bench.run("Gecode", command, cap=300).expect(count, lambda text: text.count("-" * 10))
    # Only the fastest peer matters.
    cap = max(20, 1.5 * gecode.wall)
    return [
        gecode,
        clingo(bench, "--models=0", *asp, models=count, cap=cap),
        bench.run("CP-SAT", [python, MODELS / "cpsat_count.py", *cpsat], cap=cap).expect(count),
    ]


def beside_the_fastest(bench, ours, peers, better):
    for peer in peers:
        bench.report.ratio(ours, peer, better=better if peer.cpu == min(peer.cpu for peer in peers) else None)


def pentomino_cover():
    """Each item's options on 6 x 10. The X stays in one quarter of the board, which leaves 2339 tilings."""
    options = []
    for piece, shape in enumerate(PENTOMINOES.split()):
        cells = [(r, c) for r, row in enumerate(shape.split("/")) for c, symbol in enumerate(row) if symbol == "#"]
        placements = set()
        for swap, down, across, top, left in itertools.product((1, -1), (1, -1), (1, -1), range(6), range(10)):
            turned = [(down * r, across * c)[::swap] for r, c in cells]
            least_r, least_c = map(min, zip(*turned))
            placed = sorted((r - least_r + top, c - least_c + left) for r, c in turned)
            if all(r < 6 and c < 10 for r, c in placed) and (shape != ".#/###/.#" or (top < 2 and left < 4)):
                placements.add(tuple(sorted(6 * c + r for r, c in placed)))
        options += [(*cells, 60 + piece) for cells in placements]
    options.sort()
    return [[number for number, option in enumerate(options, 1) if item in option] for item in range(72)]


def pentominoes(bench):
    items = pentomino_cover()
    facts = " ".join(f"has({option},{item})." for item, options in enumerate(items) for option in options)
    sets = ", ".join("{" + ",".join(map(str, options)) + "}" for options in items)
    peers = counters(
        bench,
        2339,
        asp=[MODELS / "cover.lp", bench.file("cover.lp", facts)],
        cpsat=["cover", bench.file("cover.json", json.dumps(items))],
        minizinc=[MODELS / "cover.mzn", bench.file("cover.dzn", f"options={max(map(max, items))}; covering=[{sets}];")],
    )
    beside_the_fastest(bench, bench.puz("pentominoes.puz", value=2339), peers, better=30)


def queens(bench, n, file=PUZZLES / "queens.puz", **options):
    return bench.puz(file, "--set", f"n={n}", value=QUEENS[n], **options)


def queens_beside_solvers(bench):
    asp, minizinc = [MODELS / "queens.lp", "--const", "n=12"], [MODELS / "queens.mzn", "-D", "n=12"]
    peers = counters(bench, QUEENS[12], asp=asp, cpsat=["queens", 12], minizinc=minizinc)
    beside_the_fastest(bench, queens(bench, 12), peers, better=20)


def queens_beside_bitmasks(bench):
    peer = bench.run("by hand", [bench.baseline("queens"), 15]).expect(QUEENS[15])
    bench.report.ratio(queens(bench, 15), peer, within=2)


def queens_reworded(file):
    return lambda bench: bench.report.ratio(queens(bench, 14, OWN / file), queens(bench, 14, name="queens.puz"))


def on_two_threads(bench):
    bench.report.ratio(queens(bench, 15, threads=2), queens(bench, 15, name="one thread"), by="wall")


def unique(bench, name, program=None):
    kind = name.split("-")[0]
    rows = read(name)
    ours = bench.puz(program or KINDS[kind].program, *flags(kind, rows), status="unique", cap=120)
    facts = bench.file(f"{name}.lp", "\n".join(KINDS[kind].facts(rows)))
    peer = clingo(bench, "--models=2", MODELS / f"{kind}.lp", facts, models=1)
    bench.report.ratio(ours, peer, better=1)
    if own_time := re.search(r"CPU Time +: (\S+)s", peer.stdout):
        bench.report.row("without Python's start", peer=f"clingo: {own_time[1]} s")


def disguised(puzzle, chance):
    """The same sudoku with its digits, lines, bands and axes permuted."""
    rows, columns = ([3 * band + at for band in chance.sample(range(3), 3) for at in chance.sample(range(3), 3)] for _ in "rc")
    down, across = chance.choice([(9, 1), (1, 9)])
    digits = str.maketrans("123456789", "".join(chance.sample("123456789", 9)))
    return "".join(puzzle[down * r + across * c] for r in rows for c in columns).translate(digits)


def many_sudokus(bench):
    chance = random.Random(1)
    puzzles = [disguised(puzzle, chance) for _ in range(400) for (puzzle,) in read("hard-sudokus")]
    file = bench.file("sudokus.txt", "\n".join(puzzles) + "\n")
    ours = bench.puz("sudoku.puz", "--each", f"given=@{file}", status=" ".join(["unique"] * len(puzzles)))
    peer = bench.run("clingo", [bench.python("clingo==5.8.3"), MODELS / "clingo_sudokus.py", file], cap=300)
    for record, line in zip(ours.records, peer.stdout.splitlines()):
        digits = "".join(digit for *_, digit in sorted(re.findall(r"digit\((\d),(\d),(\d)\)", line)))
        if not line.startswith("unique") or digits != "".join(map("".join, record["solutions"][0]["board"])):
            raise Failed(f"puz and clingo differ on the sudoku of line {record['line']}")
    bench.report.ratio(ours, peer, better=10)


INSTANCES = sorted(path.stem for path in (BENCHES / "instances").glob("*-*-*.txt"))

CASES = {
    "pentominoes": pentominoes,
    "queens n = 12": queens_beside_solvers,
    "queens n = 15": queens_beside_bitmasks,
    "queens by row, n = 14": queens_reworded("queens-by-row.puz"),
    "queens by pairs, n = 14": queens_reworded("queens-by-pairs.puz"),
    "queens as Booleans, n = 14": queens_reworded("queens-as-booleans.puz"),
    **{f"unique {name}": functools.partial(unique, name=name) for name in INSTANCES},
    "sudoku-16-1 as Booleans": functools.partial(unique, name="sudoku-16-1", program=OWN / "sudoku-as-booleans.puz"),
    "sudoku-16-1 by pairs": functools.partial(unique, name="sudoku-16-1", program=OWN / "sudoku-by-pairs.puz"),
    "10,000 hard sudokus": many_sudokus,
    "two threads, queens n = 15": on_two_threads,
}
