"""The genetic algorithm: Zen gardens against their optima, A* and a hand-written simulator; then other puzzles."""

import functools
import random
import re
from dataclasses import dataclass
from statistics import median

from harness import BENCHES, PUZZLES, Failed

SEEDS = range(1, 11)
LINES = (BENCHES / "puzzles" / "genetic" / "gardens.txt").read_text().splitlines()
GIVEN = {garden: int(moves) for moves, garden in (line.split() for line in LINES if not line.startswith("#"))}
LARGEST = max(GIVEN, key=len)

# A* is stopped by memory, which does not depend on the machine's speed. Its states are then a lower bound.
ASTAR_LIMITS = ["--memory", "300M"]


@dataclass(frozen=True)
class Attempt:
    solved: bool
    value: int | None
    reached_at: int | None
    evaluations: int
    cpu: float


def attempt(bench, file, seed, *flags):
    run = bench.puz(file, "--engine", "ga", "--seed", seed, *flags, repeats=1, cap=600)
    [record] = run.records
    reached = re.search(r"at evaluation ([\d,]+)", " ".join(record.get("notes", [])))
    return Attempt(
        solved=record["status"] != "unknown",
        value=record["value"] and int(record["value"]),
        reached_at=reached and int(reached[1].replace(",", "")),
        evaluations=record["stats"]["states"],
        cpu=run.cpu,
    )


def sides(garden):
    return garden.count("/") + 1, garden.index("/")


def on(garden):
    return ["--set", f"garden={garden}"]


@functools.cache
def evolved(bench, garden):
    return [attempt(bench, "zen.puz", seed, *on(garden)) for seed in SEEDS]


@functools.cache
def searched(bench, garden):
    """What `astar` says of a garden."""
    return bench.puz("zen.puz", "--engine", "astar", *ASTAR_LIMITS, *on(garden), repeats=1, cap=600).records[0]


def played_at_random(bench, garden):
    """The fewest moves that random play finds for each seed, in as many games as the GA made evaluations."""
    program = bench.baseline("garden")
    games = (
        bench.run("random play", [program, "random", garden, seed, ours.evaluations], repeats=1, cap=600)
        for seed, ours in zip(SEEDS, evolved(bench, garden))
    )
    return [None if game.stdout.strip() == "none" else int(game.stdout) for game in games]


def judge_gardens(bench, optima, best="the optimum"):
    ours = {garden: [run.value for run in evolved(bench, garden)] for garden in optima}
    chance = {garden: played_at_random(bench, garden) for garden in optima}
    for garden, optimum in optima.items():
        if any(value and value < optimum for value in ours[garden] + chance[garden]):
            raise Failed(f"{garden} was solved in fewer moves than {best}")

    def claim(measure, gardens, least, counts):
        runs = len(gardens) * len(SEEDS)
        ga, peer = (sum(counts(garden, value) for garden in gardens for value in of[garden]) for of in (ours, chance))
        figures = {"puz": f"{ga} of {runs}", "peer": f"random play: {peer} of {runs}"}
        bench.report.claim(measure, **figures, target=f"{least}%", met=100 * ga >= least * runs)

    def is_optimal(garden, value):
        return value == optima[garden]

    claim("runs that solve", optima, 100, lambda _, value: value is not None)
    claim(f"runs that reach {best}", optima, 98, is_optimal)
    if large := [garden for garden in optima if min(sides(garden)) >= 8]:
        claim("the same, 8 x 8 and larger", large, 98, is_optimal)
    if LARGEST in optima:
        claim("the same, {} x {}".format(*sides(LARGEST)), [LARGEST], 98, is_optimal)


def against_astar(bench, optima):
    rows, shares = [], []
    for garden, optimum in optima.items():
        runs, astar = evolved(bench, garden), searched(bench, garden)
        is_proven, states = astar["status"] == "optimal", astar["stats"]["states"]
        if is_proven and int(astar["value"]) != optimum:
            raise Failed(f"astar solves {garden} in {astar['value']} moves, not {optimum}")
        needed = median(run.reached_at if run.value == optimum else float("inf") for run in runs)
        shares += [needed / states] * (min(sides(garden)) >= 6)
        more, less = ("", "") if is_proven else ("> ", "< ")
        optimal = sum(run.value == optimum for run in runs)
        size = "{} x {}".format(*sides(garden))
        rows.append([size, optimum, optimal, f"{needed:,.0f}", f"{more}{states:,}", f"{less}{needed / states:.2%}"])
    share = median(shares)
    measure = "evaluations to states, 6 x 6 and up"
    bench.report.claim(measure, f"{share:.2%}", target="under 1% (median)", met=share < 0.01)
    bench.report.table(["Garden", "Optimum", "Optimal runs", "GA evaluations", "A* states", "Share"], rows)


def given(bench):
    judge_gardens(bench, GIVEN)
    seconds = sum(run.cpu for garden in GIVEN for run in evolved(bench, garden)) / len(SEEDS)
    bench.report.row("CPU time of one run on each", f"{seconds:.1f} s")
    against_astar(bench, GIVEN)


def fresh_gardens():
    """Seeded gardens that no setting was tuned on. Some have no solution."""
    generator = random.Random(2011)
    for rows, cols in [(5, 5), (5, 6), (6, 6), (6, 6), (6, 7), (7, 7)] * 3 + [(8, 8), (8, 8), (9, 9)] * 2:
        things = "#" * generator.randint(1, 4) + generator.choice(["", "S", "123", "S123"])
        cells = [*things.ljust(rows * cols, ".")]
        cells.sort(key=lambda _: generator.random())
        yield "/".join("".join(cells[row * cols : (row + 1) * cols]) for row in range(rows))


def best_known(bench, garden):
    """The fewest moves that any seed or a long run of the hand-written GA finds, if any finds a solution."""
    peer = bench.run("by hand", [bench.baseline("garden"), "ga", garden, 1, 2_000_000], repeats=1, cap=600)
    values = [run.value for run in evolved(bench, garden)] + [None if "none" in peer.stdout else int(peer.stdout)]
    return min(filter(None, values), default=None)


def fresh(bench):
    proven, unproven, gardens = {}, {}, list(fresh_gardens())
    for garden in gardens:
        astar = searched(bench, garden) if min(sides(garden)) < 8 else {"status": "unknown"}
        if astar["status"] == "optimal":
            proven[garden] = int(astar["value"])
        elif astar["status"] == "unknown" and (best := best_known(bench, garden)):
            unproven[garden] = best
    left_out = len(gardens) - len(proven) - len(unproven)
    bench.report.row("gardens", f"{len(proven)} proven, {len(unproven)} unproven, {left_out} with no known solution")
    judge_gardens(bench, proven)
    judge_gardens(bench, unproven, best="the best known")
    against_astar(bench, proven | {garden: best for garden, best in unproven.items() if min(sides(garden)) < 8})


def with_budget(bench, evaluations):
    text = (PUZZLES / "zen.puz").read_text()
    return bench.file("zen-budget.puz", re.sub(r"@engine\(.*\)", f"@engine(ga, evaluations = {evaluations})", text))


def speed(garden, bench):
    budget = 1_000_000
    ours = bench.puz(with_budget(bench, budget), *on(garden), value=GIVEN[garden])
    peer = bench.run("by hand", [bench.baseline("garden"), "ga", garden, 1, budget]).expect(GIVEN[garden])
    bench.report.ratio(ours, peer, within=3)
    bench.report.row("evaluations a second", f"{budget / ours.cpu:,.0f}", f"by hand: {budget / peer.cpu:,.0f}")


def threads(bench):
    file, flags = with_budget(bench, 2_000_000), on(LARGEST)
    one, two = bench.puz(file, *flags, name="one thread"), bench.puz(file, *flags, threads=2)
    if one.records[0]["solutions"] != two.records[0]["solutions"]:
        raise Failed("two threads give another solution than one")
    bench.report.ratio(two, one, by="wall", better=1.6)


def showcase(file, flags, optimum, bench):
    runs = [attempt(bench, file, seed, *flags) for seed in SEEDS]
    solved = sum(run.solved for run in runs)
    figure = f"{solved} of {len(runs)}, {median(run.cpu for run in runs):.2f} s"
    bench.report.claim("runs that solve, median CPU time", figure, target="100%", met=solved == len(runs))
    if values := sorted(run.value for run in runs if run.value is not None):
        if values[0] < optimum:
            raise Failed(f"{values[0]} is below the optimum, {optimum}")
        spread = f"{values[0]}, {median(values):g}, {values[-1]}"
        bench.report.row("best, median and worst value", spread, f"optimum: {optimum}")


SOLVE = ["--query", "solve"]
SHOWCASES = {
    "100 queens": ("queens.puz", ["--set", "n=100", *SOLVE], None),
    "magic square, 8 x 8": (BENCHES / "puzzles" / "genetic" / "magic.puz", [], None),
    "sudoku": ("sudoku.puz", SOLVE, None),
    "domination, n = 20": ("domination.puz", ["--set", "n=20"], 92),
    "8-puzzle": ("eight.puz", [], 31),
    "15-puzzle": ("fifteen.puz", [], 53),
    "Sokoban": ("sokoban.puz", [], 79),
    "peg solitaire": ("pegs.puz", [], 31),
}

CASES = {
    "given gardens": given,
    "fresh gardens": fresh,
    "speed, 5 x 6 garden": functools.partial(speed, ".....3/1#..2./.#.S../....../......"),
    "speed, 10 x 12 garden": functools.partial(speed, LARGEST),
    "two threads, 10 x 12 garden": threads,
    **{f"showcase: {name}": functools.partial(showcase, *case) for name, case in SHOWCASES.items()},
}
