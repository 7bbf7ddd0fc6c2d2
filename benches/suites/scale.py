"""Past one board and one machine: far terms, long recurrences, b-files and shards."""

import dataclasses
import functools
import json
import statistics
from collections.abc import Callable
from pathlib import Path

from harness import BENCHES, PUZZLES, Bench, Failed
from harness.process import Run

STRIPS = BENCHES / "puzzles" / "strips"


def recurrence(bench: Bench, program: Path, *flags: object) -> Run:
    command = [bench.binary, "recurrence", program, "n", "--json", "--threads", 1, "--timeout", 120, *flags]
    return bench.run("puz", command, cap=300).expect("extrapolated", lambda out: json.loads(out)["status"])


def far_term(program: str, at: str, modulus: int, answer: int, seconds: float, bench: Bench) -> None:
    run = recurrence(bench, BENCHES / "puzzles" / "first-wordings" / program, "--at", at, "--mod", modulus)
    bench.report.limit(run.expect(answer, lambda out: json.loads(out)["value"]), under=seconds)


def high_order(bench: Bench) -> None:
    run = recurrence(bench, STRIPS / "independent-sets.puz", "--set", "width=16")
    order = len(run.records[0]["recurrence"]["coefficients"])
    bench.report.claim("order", f"{order:,}", target="1,000 or more", met=order >= 1000)
    bench.report.limit(run, under=60)


def b_file(program: Path, flags: list[str], bench: Bench) -> None:
    last = bench.puz(program, *flags, "--set", "n=1000", status="counted", name="the last term alone")
    terms = bench.run("puz", [bench.binary, "run", program, *flags, "--each", "n=1..1000", "--b-file", "--threads", 1])
    terms.expect(f"1000 {last.records[0]['value']}", lambda out: out.splitlines()[999])
    bench.report.ratio(terms, last, within=3)


def shards(bench: Bench, program: str, n: int, count: int, cap: int) -> tuple[list[Run], str]:
    """Each shard's run, and the count that they merge to."""
    flags = ["--set", f"n={n}", "--shard"]
    runs = [bench.puz(program, *flags, f"{i + 1}/{count}", status="partial", cap=cap, repeats=3) for i in range(count)]
    merged = bench.run("merge", [bench.binary, "merge", "-", "--json"], stdin="".join(run.stdout for run in runs))
    return runs, merged.records[0]["value"]


def beside_one_run(program: str, n: int, count: int, within: float | None, bench: Bench) -> None:
    whole = min((bench.puz(program, "--set", f"n={n}", name="one run") for _ in range(3)), key=lambda run: run.cpu)
    runs, value = shards(bench, program, n, count, cap=60)
    if value != whole.records[0]["value"]:
        raise Failed(f"the shards merge to {value}")
    together = dataclasses.replace(max(runs, key=lambda run: run.megabytes), cpu=sum(run.cpu for run in runs))
    bench.report.ratio(together, whole, within=within)
    bench.report.ratio(together, whole, by="megabytes")
    longest = max(run.cpu for run in runs) / statistics.mean(run.cpu for run in runs)
    bench.report.claim("the longest shard, over the mean", f"{longest:.2f}", target="within 2x", met=longest <= 2)


CASES: dict[str, Callable[[Bench], None]] = {
    "tours of 4 x 10^12": functools.partial(far_term, "pe237.puz", "10^12", 10**8, 15836928, 2),
    "a tower 10^10000 high": functools.partial(far_term, "pe324.puz", "10^10000", 10**8 + 7, 96972774, 10),
    "a recurrence of high order": high_order,
    "b-file of tours, 4 wide": functools.partial(b_file, PUZZLES / "strip-tours.puz", ["--query", "count"]),
    "b-file of towers, 3 x 3": functools.partial(b_file, PUZZLES / "tower.puz", []),
    "b-file of independent sets, 14 wide": functools.partial(b_file, STRIPS / "independent-sets.puz", []),
    "b-file of trominoes, 5 wide": functools.partial(b_file, STRIPS / "trominoes.puz", []),
    "b-file of spanning trees, 6 wide": functools.partial(b_file, STRIPS / "spanning-trees.puz", []),
    "queens, n = 16, in 64 shards": functools.partial(beside_one_run, "queens.puz", 16, 64, 1.3),
    "paths, n = 16, in 5 shards": functools.partial(beside_one_run, "paths.puz", 16, 5, None),
}
