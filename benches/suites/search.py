"""Optimal search beside a hand-written 15-puzzle solver and Fast Downward."""

import functools
import json
import re
import subprocess

from harness import BENCHES, Failed
from peers import planning

OWN = BENCHES / "puzzles" / "search"
ORDERED = "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15"
PANCAKES = [27, 17, 12, 11, 24, 2, 6, 30, 8, 21, 10, 29, 18, 14, 1, 20, 23, 7, 13, 22, 15, 16, 4, 9, 3, 25, 26, 28, 19, 5]
FIVE_BOXES = "#########/###    .#/##   .. #/#   #   #/#$#  .# #/#+$$$ $ #/#   #####/#########"

# Fast Downward's optimal searches. The first that finishes sets the time that the others must beat.
SEARCHES = {
    "blind": "astar(blind())",
    "iPDB": "astar(ipdb())",
    "systematic PDBs": "astar(cpdbs(systematic(2)))",
    "LM-cut": "astar(lmcut())",
    "merge-and-shrink": "astar(merge_and_shrink(shrink_strategy=shrink_bisimulation(greedy=false),"
    "merge_strategy=merge_sccs(order_of_sccs=topological,merge_selector=score_based_filtering("
    "scoring_functions=[goal_relevance(),dfp(),total_order()])),"
    "label_reduction=exact(before_shrinking=true,before_merging=false),max_states=50k,threshold_before_merge=1))",
}

# The fewest moves; `None` where the garden cannot be raked.
GARDENS = {
    "..../..../..#./..#.": 6,
    "..../.S../..../....": 8,
    ".2.../..#../...../31...": 11,
    "2..../...1S/.#..3/.....": 12,
    "...../...../..#../..##./.....": 13,
    "...../...../...../.#..S/.....": 11,
    "...#../...#../1...../....23/......": 9,
    ".....3/1#..2./.#.S../....../......": 12,
    "....../....../..#.../....../.##.../..#...": 18,
    "....../..##../....../....../..S.../......": 14,
    "......./...#.#./...#.../......./23....1/.......": 15,
    "..../.#../..#./....": None,
    "#2../.#../..../1...": None,
    "...../.#.S./#..#./.....": None,
}


@functools.cache
def driver(bench):
    python = bench.python("up-fast-downward==1.0.0")
    where = "import sysconfig; print(sysconfig.get_path('platlib'))"
    packages = subprocess.run([python, "-c", where], capture_output=True, text=True, check=True).stdout.strip()
    return [python, f"{packages}/up_fast_downward/downward/fast-downward.py"]


def downward(bench, pddl, search, cost, cap):
    files = [bench.file(name, text) for name, text in zip(["domain.pddl", "problem.pddl"], pddl)]
    run = bench.run(f"Fast Downward, {search}", [*driver(bench), *files, "--search", SEARCHES[search]], cap=cap)
    return run.expect(cost, lambda log: " ".join(re.findall(r"Plan cost: (\d+)", log)))


def beside_downward(file, flags, pddl, cost):
    def case(bench):
        ours, runs = bench.puz(file, *flags, value=cost), []
        for search in SEARCHES:
            run = downward(bench, pddl, search, cost, cap=min((2 * run.wall for run in runs), default=120))
            runs += [] if run.capped else [run]
        if not runs:
            raise Failed("no search of Fast Downward's finished")
        bench.report.ratio(ours, min(runs, key=lambda run: run.cpu), better=10)

    return case


def korf(bench):
    """The puzzles, and their optimal lengths."""
    return bench.given("korf").read_text().strip().splitlines(), bench.given("korf-lengths").read_text().split()


def hundred(bench, file, **options):
    puzzles, lengths = korf(bench)
    answers = {"value": " ".join(lengths), "status": " ".join(["optimal"] * len(puzzles))}
    return bench.puz(file, "--each", f"scrambled=@{bench.given('korf')}", cap=600, **answers, **options)


@functools.cache
def by_hand(bench):
    puzzles, lengths = korf(bench)
    run = bench.run("by hand", [bench.baseline("fifteen")], stdin="\n".join(puzzles), cap=600)
    return run.expect(lengths, str.split)


def korfs_hundred(file):
    def case(bench):
        ours = hundred(bench, file)
        bench.report.ratio(ours, by_hand(bench), within=1.1)
        bench.report.limit(ours, by="megabytes", under=500)

    return case


def korfs_first(bench):
    (puzzle, *_), (length, *_) = korf(bench)
    ours = bench.puz("fifteen.puz", "--set", f"scrambled={puzzle}", value=length)
    rows = "/".join(" ".join(puzzle.split()[at : at + 4]) for at in range(0, 16, 4))
    bench.report.ratio(ours, downward(bench, planning.tiles(rows, ORDERED), "iPDB", length, cap=900), better=20)


def alone(file, *flags, seconds=None, megabytes=None, **answer):
    def case(bench):
        ours = bench.puz(file, *flags, cap=600, **answer)
        bench.report.limit(ours, under=seconds)
        if megabytes:
            bench.report.limit(ours, by="megabytes", under=megabytes)

    return case


def gardens(bench):
    def rake(garden, moves):
        answer = {"value": moves, "status": "optimal"} if moves else {"status": "unsolvable"}
        return bench.puz("zen.puz", "--set", f"garden={json.dumps(garden)}", "--engine", "astar", cap=300, **answer)

    runs = [rake(*garden) for garden in GARDENS.items()]
    bench.report.limit(max(runs, key=lambda run: run.cpu), under=60)
    bench.report.limit(max(runs, key=lambda run: run.megabytes), by="megabytes", under=4000)


def on_two_threads(run):
    def case(bench):
        bench.report.ratio(run(bench, threads=2), run(bench, threads=1, name="one thread"), by="wall")

    return case


def hardest_of_korf(bench, **options):
    puzzles, lengths = korf(bench)
    return bench.puz("fifteen.puz", "--set", f"scrambled={puzzles[87]}", value=lengths[87], **options)


def explore_pancakes(bench, **options):
    return bench.puz("pancakes.puz", "--set", "n=10", value=3628800, **options)


CASES = {
    "Korf's hundred": korfs_hundred("fifteen.puz"),
    "Korf's hundred, as swapped values": korfs_hundred(OWN / "tiles-as-values.puz"),
    "Korf's hundred, as moves of the gap": korfs_hundred(OWN / "tiles-with-a-gap.puz"),
    "Korf's hundred, as each tile's place": korfs_hundred(OWN / "tiles-as-places.puz"),
    "Korf's hundred, by row and column": korfs_hundred(OWN / "tiles-by-row-and-column.puz"),
    "Korf's first": korfs_first,
    "8-puzzle": beside_downward("eight.puz", [], planning.tiles("867/254/301", "123/456/780"), 31),
    "Klotski": beside_downward("klotski.puz", [], planning.klotski("bAAc/bAAc/deef/dghf/i..j"), 116),
    "Rush Hour": beside_downward(
        "rush-hour.puz", [], planning.rush_hour("GBB.L./GHI.LM/GHIAAM/CCCK.M/..JKDD/EEJFF."), 51
    ),
    "Sokoban, five boxes": beside_downward(
        "sokoban.puz", ["--set", f"level={FIVE_BOXES}"], planning.sokoban(FIVE_BOXES), 84
    ),
    "peg solitaire": alone("pegs.puz", value=31, seconds=1),
    "peg solitaire, counted": alone("pegs.puz", "--query", "count", value=40861647040079968, megabytes=2000),
    "unsolvable 15-puzzle": alone(
        "fifteen.puz", "--set", "scrambled=0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15", status="unsolvable", seconds=0.1
    ),
    "Zen gardens, the hardest of 14": gardens,
    "Hanoi, 12 discs": alone("hanoi.puz", "--set", "discs=12", value=81),
    "30 pancakes": alone(OWN / "sort-pancakes.puz", "--set", f"start={PANCAKES}", status="optimal"),
    "Lights Out, 9 x 9": alone(OWN / "lights-out.puz", "--set", "n=9", value=25),
    "100,000 moves": alone(OWN / "long-way.puz", value=100000),
    "threads: Korf's hundred": on_two_threads(functools.partial(hundred, file="fifteen.puz")),
    "threads: Korf's 88th": on_two_threads(hardest_of_korf),
    "threads: explore 10 pancakes": on_two_threads(explore_pancakes),
}
