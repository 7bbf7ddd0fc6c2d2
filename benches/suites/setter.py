"""A setter's work: a collection beside tdoku, making puzzles, and solving by steps."""

import functools
import itertools
import random
import statistics
from collections.abc import Callable

from harness import PUZZLES, Bench, Failed
from harness.process import Run
from instances.kinds import read
from suites.arrangements import disguised

SEEDS = range(1, 21)


def hard_sudokus() -> list[str]:
    return [puzzle for (puzzle,) in read("hard-sudokus")]


def command(bench: Bench, name: str, program: str, *flags: object) -> Run:
    return bench.run("puz", [bench.binary, name, PUZZLES / program, "--json", "--threads", 1, *flags], repeats=3)


def collection(bench: Bench) -> None:
    tdoku, chance = bench.given("tdoku"), random.Random(1)
    puzzles = [disguised(puzzle, chance) for puzzle in hard_sudokus() for _ in range(400)]
    chance.shuffle(puzzles)
    text = "\n".join(puzzles) + "\n"
    flags = ["--each", f"given=@{bench.file('sudokus.txt', text)}"]
    ours = bench.puz("sudoku.puz", *flags, status=" ".join(["unique"] * len(puzzles)))
    peer = bench.run("tdoku", [tdoku, 2], stdin=text)
    boards = ("".join(map("".join, record["solutions"][0]["board"])) for record in ours.records)
    if peer.stdout.split() != [f"{puzzle}:1:{board}" for puzzle, board in zip(puzzles, boards)]:
        raise Failed("puz and tdoku differ")
    bench.report.ratio(ours, peer, within=5)
    bench.report.ratio(ours, bench.puz("sudoku.puz", *flags, "--without", "shared-rules", name="each compiled anew"))


def slowest(bench: Bench, runs: list[Run], seconds: float | None) -> None:
    bench.report.row(f"CPU time, the median of {len(runs)}", f"{statistics.median(run.cpu for run in runs):.3g} s")
    bench.report.limit(max(runs, key=lambda run: run.cpu), under=seconds)


def generate(program: str, size: str, seconds: float | None, bench: Bench) -> None:
    runs = [command(bench, "generate", program, "--size", size, "--seed", seed) for seed in SEEDS]
    for run in runs:
        ((name, picture),) = run.records[0]["params"].items()
        reduced = command(bench, "reduce", program, "--set", f"{name}={picture}").records[0]
        if (reduced["status"], reduced["redundant"]) != ("unique", []):
            raise Failed(f"{picture} has a clue to spare, or too few")
    slowest(bench, runs, seconds)


def by_steps(bench: Bench, puzzles: list[str]) -> list[Run]:
    runs = [command(bench, "steps", "sudoku.puz", "--set", f"given={puzzle}") for puzzle in puzzles]
    if any(run.records[0]["status"] != "unique" for run in runs):
        raise Failed("a sudoku is not unique")
    return runs


def steps(bench: Bench) -> None:
    slowest(bench, by_steps(bench, hard_sudokus()), 2)


def difficulty(bench: Bench) -> None:
    folder = bench.given("sudokus")
    runs = {name: by_steps(bench, (folder / f"{name}.txt").read_text().split()) for name in ["easy50", "top95"]}
    easy, hard = ([run.records[0]["difficulty"] for run in each] for each in runs.values())
    in_order = statistics.mean(a < b for a, b in itertools.product(easy, hard))
    bench.report.row("median difficulty", f"{statistics.median(easy)} easy, {statistics.median(hard)} hard")
    bench.report.row("pairs of an easy and a hard one that are in order", f"{in_order:.1%}")
    slowest(bench, runs["top95"], 2)


CASES: dict[str, Callable[[Bench], None]] = {
    "10,000 hard sudokus": collection,
    "generate a sudoku": functools.partial(generate, "sudoku.puz", "9x9", 0.02),
    "generate a slitherlink of 10 x 10": functools.partial(generate, "slitherlink.puz", "10x10", 0.3),
    "generate a masyu of 10 x 10": functools.partial(generate, "masyu.puz", "10x10", None),
    "generate a cave of 10 x 10": functools.partial(generate, "cave.puz", "10x10", None),
    "steps": steps,
    "difficulty": difficulty,
}
