"""Transfer-matrix counting beside Graphillion, GGCount and a hand-written array program."""

import re

from harness import BENCHES, PUZZLES, Failed

OWN = BENCHES / "puzzles" / "counting"
LONG = 3600

# Paths and tours are OEIS A007764 and A003763.
ANSWERS = {
    ("ants", 10): 112398351350823112,
    ("ants", 14): 223296656122363942577101651646817856,
    ("dominoes", 16): 2444888770250892795802079170816,
    ("dominoes", 20): 1269984011256235834242602753102293934298576249856,
    ("paths", 11): 182413291514248049241470885236,
    ("paths", 12): 64528039343270018963357185158482118,
    ("paths", 14): 227449714676812739631826459327989863387613323440,
    ("paths", 15): 2266745568862672746374567396713098934866324885408319028,
    ("paths", 16): 68745445609149931587631563132489232824587945968099457285419306,
    ("paths", 18): 1782112840842065129893384946652325275167838065704767655931452474605826692782532,
    ("tours", 14): 56126499620491437281263608,
}

# The fastest of Graphillion's edge orders for each: "as-is" (row by row), "bfs", "dfs" or "greedy".
ORDERS = {"ants": "as-is", "paths": "as-is", "tours": "as-is", "dominoes": "bfs"}


def count(bench, work, n, *flags, **options):
    return bench.puz(PUZZLES / f"{work}.puz", "--set", f"n={n}", *flags, value=ANSWERS[work, n], **options)


def beside_graphillion(work, n, faster=None, leaner=None):
    def case(bench):
        ours = count(bench, work, n)
        command = [bench.python("graphillion==2.1"), BENCHES / "peers" / "graphillion_count.py", work, n, ORDERS[work]]
        peer = bench.run("Graphillion", command, cap=300, env={"OMP_NUM_THREADS": "1"}).expect(ANSWERS[work, n])
        bench.report.ratio(ours, peer, better=faster)
        bench.report.ratio(ours, peer, by="megabytes", better=leaner)

    return case


def beside_ggcount(bench):
    """GGCount's `ggcount_single`, built with `-DBIGNUM_SIZE=7`: the fewest 32-bit words that hold this count."""
    ours = count(bench, "paths", 16, cap=LONG)
    bench.report.limit(ours, by="megabytes", under=1000)
    peer = bench.run("GGCount", [bench.given("ggcount"), "-q", 16], cap=LONG).expect(ANSWERS["paths", 16])
    bench.report.ratio(ours, peer, better=5)
    bench.report.ratio(ours, peer, by="megabytes")


def large_paths(bench):
    ours = count(bench, "paths", 18, cap=LONG)
    bench.report.limit(ours)
    bench.report.limit(ours, by="megabytes", under=8000)


def in_little_memory(bench):
    whole = count(bench, "paths", 15, name="puz with no limit", cap=LONG)
    residues = count(bench, "paths", 15, "--memory", "45M", cap=LONG)
    bench.report.limit(residues, by="megabytes", under=49.5)
    bench.report.ratio(residues, whole, by="megabytes")
    bench.report.ratio(residues, whole)


def beside_an_array(bench):
    peer = bench.run("by hand", [bench.baseline("ants"), 14]).expect(ANSWERS["ants", 14])
    bench.report.ratio(count(bench, "ants", 14), peer, within=1)


def reworded(file, work, n):
    def case(bench):
        ours = bench.puz(OWN / file, "--set", f"n={n}", value=ANSWERS[work, n])
        bench.report.ratio(ours, count(bench, work, n, name=f"{work}.puz"), within=2)

    return case


def in_seconds(file, answer):
    return lambda bench: bench.report.limit(bench.puz(OWN / file, value=answer), under=5)


def on_two_threads(file, *flags):
    def case(bench):
        one = bench.puz(file, *flags, status="counted", name="one thread", cap=LONG)
        two = bench.puz(file, *flags, value=one.records[0]["value"], threads=2, cap=LONG)
        alone = [bench.binary, "run", PUZZLES / file, "--threads", 1, *flags]
        both = bench.run("two processes", ["sh", "-c", '"$@" & "$@" && wait $!', "sh", *alone], cap=LONG)
        bench.report.ratio(two, one, by="wall", better=min(1.8, round(2 * one.wall / both.wall, 2)))

    return case


def ten_times_as_long(bench):
    def run(length):
        arguments = [OWN / "long-paths.puz", "--set", f"length={length}"]
        facts = bench.run("puz explain", [bench.binary, "explain", *arguments], repeats=1).stdout
        if not (widest := re.search(r"widest layer has (\d+)", facts)):
            raise Failed("`puz explain` does not give the widest layer")
        counted = bench.puz(*arguments, status="counted", cap=LONG)
        return int(widest[1]), counted.cpu, len(counted.records[0]["value"])

    (states, seconds, digits), (long_states, long_seconds, long_digits) = run(30), run(300)
    claim = bench.report.claim
    claim("widest layer", f"{long_states:,}", peer=f"length 30: {states:,}", target="the same", met=long_states == states)
    growth, allowed = long_seconds / seconds, 10 * long_digits / digits
    claim(
        "CPU time",
        f"{long_seconds:.3g} s",
        peer=f"length 30: {seconds:.3g} s",
        ratio=f"{growth:.0f}x",
        target=f"length times digits: {allowed:.0f}x",
        met=growth <= allowed,
    )


CASES = {
    "ants n = 10": beside_graphillion("ants", 10),
    "paths n = 11": beside_graphillion("paths", 11),
    "paths n = 12": beside_graphillion("paths", 12, faster=30, leaner=20),
    "tours n = 14": beside_graphillion("tours", 14, faster=30, leaner=20),
    "dominoes n = 16": beside_graphillion("dominoes", 16, faster=30, leaner=20),
    "paths n = 16": beside_ggcount,
    "paths n = 18": large_paths,
    "ants n = 14": beside_an_array,
    "paths n = 15 in 45 MB": in_little_memory,
    "ants by direction, n = 14": reworded("ants-by-direction.puz", "ants", 14),
    "dominoes as links, n = 20": reworded("dominoes-as-links.puz", "dominoes", 20),
    "tours by degree, n = 14": reworded("tours-by-degree.puz", "tours", 14),
    "paths by degree, n = 14": reworded("paths-by-degree.puz", "paths", 14),
    "kings 14 x 14": in_seconds("kings.puz", 540156683236043677756331721),
    "independent sets 20 x 20": in_seconds(
        "independent-sets.puz", 958979036662929619406859624886958746851620546557485230898539651354907499
    ),
    "spanning trees 10 x 10": in_seconds("spanning-trees.puz", 5694319004079097795957215725765328371712000),
    "trominoes 9 x 12": in_seconds("trominoes.puz", 20574308184277971),
    "paths 300 x 10": ten_times_as_long,
    "two threads, paths n = 16": on_two_threads("paths.puz", "--set", "n=16"),
    "two threads, spanning trees 12 x 12": on_two_threads(OWN / "spanning-trees.puz", "--set", "n=12"),
}
