"""Reading long collections, in each format that can hold one."""

import functools
from collections.abc import Callable

from harness import PUZZLES, Bench, Failed, Run

QUIZ = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
ROWS = [QUIZ[at : at + 9] for at in range(0, 81, 9)]
LEVEL = ["#######", "#@ $ .#", "#######"]

# The puzzle, its parameters, and the lines of one entry.
FORMATS = {
    "lines": ("sudoku", "given", [QUIZ]),
    "blocks": ("sudoku", "given", ["Grid 01", *ROWS]),
    "table": ("sudoku", "given", [f"7,{QUIZ},easy"]),
    "sheet": ("sudoku", "given", [*map(",".join, ROWS), ",,,,,,,,"]),
    "jsonl": ("sudoku", "given", [f'{{"given": "{QUIZ}"}}']),
    "sok": ("sokoban", "level", ["; 1", *LEVEL, ""]),
    "slc": ("sokoban", "level", ["<Level>", *(f"<L>{row}</L>" for row in LEVEL), "</Level>"]),
    "non": ("nonogram", "across,downward", ["width 2", "height 2", "", "rows", "1", "0", "columns", "1", "0", "===="]),
    "puzzlink": ("masyu", "pearl", ["https://puzz.link/p?mashu/6/5/093110j300"]),
    "values": ("colourings", "n,colours", ["8", "3"]),
}


def read(bench: Bench, name: str, lines: int) -> tuple[Run, float]:
    """`--set` reads a collection to its end, to say how many puzzles it holds. Gives the file's megabytes too."""
    puzzle, parameters, entry = FORMATS[name]
    count = lines // len(entry)
    file = bench.file("collection.txt", "".join(line + "\n" for line in entry) * count)
    command = [bench.binary, "check", PUZZLES / f"{puzzle}.puz", "--set", f"{parameters}=@{file}"]
    run: Run = bench.run("puz", command, statuses=(2,))
    if f"holds {count} puzzles" not in " ".join(run.stderr.replace("│", "").split()):
        raise Failed(f"puz did not find {count} puzzles: {run.stderr[:200]!r}")
    return run, file.stat().st_size / 1e6


def collection(name: str, bench: Bench) -> None:
    tenth, _ = read(bench, name, 100_000)
    whole, megabytes = read(bench, name, 1_000_000)
    growth, extra = whole.cpu / max(tenth.cpu, 1e-3), whole.megabytes - megabytes
    time = f"{whole.cpu:.2f} s, {growth:.1f}x a tenth"
    bench.report.claim("CPU time", time, target="under 15x a tenth", met=growth < 15)
    bench.report.claim("peak memory", f"the file and {extra:.0f} MB", target="the file and 20 MB", met=extra < 20)


CASES: dict[str, Callable[[Bench], None]] = {
    f"1,000,000 lines, {name}": functools.partial(collection, name) for name in FORMATS
}
