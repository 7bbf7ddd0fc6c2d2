"""Regions, arrows and totals, beside Graphillion and beside the same count in older words."""

import functools
import math
from collections.abc import Callable

from harness import BENCHES, Bench, Failed, Run

DIRECTED_PATHS = BENCHES / "puzzles" / "counting" / "directed-paths.puz"
LONG = 3600

# OEIS A172477, A007764 and twice A003763.
DISTRICTS = {6: 451206, 7: 158753814}
PATHS = {8: 789360053252}
TOURS = {12: 1076226888605605706, 14: 56126499620491437281263608}

# The fastest of Graphillion's edge orders for each: "as-is" (row by row), "bfs" (by diagonals), "dfs" or "greedy".
ORDERS = {"districts": "bfs", "directed": "as-is", "reliability": "bfs"}


def graphillion(bench: Bench, work: str, n: int) -> Run:
    command = [bench.python("graphillion==2.1"), BENCHES / "peers" / "graphillion_regions.py", work, n, ORDERS[work]]
    return bench.run("Graphillion", command, cap=300, env={"OMP_NUM_THREADS": "1"})


def compare(bench: Bench, ours: Run, peer: Run) -> None:
    bench.report.ratio(ours, peer, better=5)
    bench.report.ratio(ours, peer, by="megabytes")


def districts(n: int, bench: Bench) -> None:
    ours = bench.puz("districts.puz", "--set", f"n={n}", value=DISTRICTS[n])
    compare(bench, ours, graphillion(bench, "districts", n).expect(DISTRICTS[n]))


def directed_paths(n: int, bench: Bench) -> None:
    ours = bench.puz(DIRECTED_PATHS, "--set", f"n={n}", value=PATHS[n])
    compare(bench, ours, graphillion(bench, "directed", n).expect(PATHS[n]))


def reliability(n: int, bench: Bench) -> None:
    """Graphillion gives a float, and puz the exact number."""
    ours, peer = bench.puz("reliability.puz", "--set", f"n={n}", status="counted"), graphillion(bench, "reliability", n)
    chance = int(ours.records[0]["value"]) / 10 ** (2 * n * (n - 1))
    if not peer.capped and not math.isclose(chance, float(peer.stdout), rel_tol=1e-9):
        raise Failed(f"puz gives {chance}, and Graphillion {peer.stdout.strip()}")
    compare(bench, ours, peer)


def tours_by_successor(n: int, bench: Bench) -> None:
    ours = bench.puz("tours-by-successor.puz", "--set", f"n={n}", value=2 * TOURS[n])
    bench.report.ratio(ours, bench.puz("tours.puz", "--set", f"n={n}", value=TOURS[n], name="by `loop`"), within=3)


def in_seconds(name: str, n: int, answer: int | str, seconds: float, bench: Bench) -> None:
    bench.report.limit(bench.puz(f"{name}.puz", "--set", f"n={n}", value=answer, cap=300), under=seconds)


def largest_paths(bench: Bench) -> None:
    flags = ["--set", "n=21", "--query", "count mod 10 ^ 18", "--memory", "16G"]
    ours = bench.puz("paths.puz", *flags, value=992246021316463868, cap=LONG)
    bench.report.limit(ours)
    bench.report.limit(ours, by="megabytes")


LIMITS: list[tuple[str, int, int | str, float]] = [
    ("partitions", 7, 2584855762327078145444, 10),
    ("go-positions", 9, 103919148791293834318983090438798793469, 60),
    ("acyclic-orientations", 7, 151966368274993474937668, 30),
    ("largest-area", 6, "738221900249/68719476736", 10),
    ("strip-tours", 100000, 52387936, 5),
]

CASES: dict[str, Callable[[Bench], None]] = {
    **{f"districts n = {n}": functools.partial(districts, n) for n in DISTRICTS},
    **{f"directed paths n = {n}": functools.partial(directed_paths, n) for n in PATHS},
    **{f"reliability n = {n}": functools.partial(reliability, n) for n in (10, 12)},
    **{f"tours by successor n = {n}": functools.partial(tours_by_successor, n) for n in TOURS},
    **{f"{limit[0]} n = {limit[1]}": functools.partial(in_seconds, *limit) for limit in LIMITS},
    "paths n = 21, by remainder": largest_paths,
}
