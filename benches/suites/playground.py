"""The playground in Chromium beside the binary, and the size of its download."""

import functools
import subprocess
import sys
from collections.abc import Callable

from harness import BENCHES, PUZZLES, Bench, Failed, Run

PLAYGROUND = BENCHES.parent / "playground"
MOST_BYTES = 2_000_000
MOST_RATIO = 3


@functools.cache
def build(bench: Bench) -> None:
    for command in [["ci"], ["run", "build"]]:
        if subprocess.run([bench.program("npm"), *command], cwd=PLAYGROUND, stdout=sys.stderr, check=False).returncode:
            raise Failed("the playground does not build")


def script(bench: Bench, name: str, *args: str) -> Run:
    build(bench)
    command = [bench.program("npx"), "tsx", f"scripts/{name}.ts", *args]
    run: Run = bench.run(name, command, cwd=PLAYGROUND, cap=300, repeats=1)
    return run


def size(bench: Bench) -> None:
    for method, size in script(bench, "size").records[0].items():
        bench.report.claim(f"every file, by {method}", f"{size / 1e6:.2f} MB", target="under 2 MB", met=size < MOST_BYTES)


def speed(file: str, *setting: str) -> Callable[[Bench], None]:
    def case(bench: Bench) -> None:
        bench.program("chromium")
        runs = script(bench, "time", file, *setting).records
        flags = ["--set", "=".join(setting)] if setting else []
        native = bench.run("native", [bench.binary, "run", PUZZLES / file, "--threads", "1", *flags])
        if {run["headline"] for run in runs} != {native.stdout.splitlines()[0]}:
            raise Failed(f"the page answered {runs[0]['headline']!r}")
        for which, seconds in [("first", runs[0]["seconds"]), ("fastest", min(run["seconds"] for run in runs))]:
            ratio = seconds / native.wall
            figures = {"peer": f"native: {native.wall:.3f} s", "ratio": f"{ratio:.1f}x the time"}
            measure = f"wall time, the page's {which} run"
            bench.report.claim(measure, f"{seconds:.3f} s", target="within 3x", met=ratio <= MOST_RATIO, **figures)

    return case


CASES: dict[str, Callable[[Bench], None]] = {
    "download": size,
    "ants, n = 10": speed("ants.puz"),
    "ants, n = 14": speed("ants.puz", "n", "14"),
    "15-puzzle": speed("fifteen.puz"),
    "slitherlink, 30 x 30": speed("slitherlink.puz", "clue", (BENCHES / "instances/slitherlink-30-1.txt").read_text()),
}
