"""Hexagons, triangles and cubes, beside the same puzzles written with tuples and beside a program by hand."""

import functools
from collections.abc import Callable

from harness import BENCHES, Bench

TUPLES = BENCHES / "puzzles" / "tuples"

# A program in `puzzles/`, its flags, and its answer.
PAIRS: list[tuple[str, str, int | None]] = [
    ("soma", "--query count", 11520),
    ("lozenges", "--set n=8", 5055160684040254910720),
    ("lozenges", "--set n=11", None),
    ("triangle-colourings", "--set n=8", 10834893628237824),
    ("triangle-colourings", "--set n=14", None),
    ("triangle-tours", "--set n=12", 97482824713311442),
    ("triangle-tours", "--set n=14", 2262929852279448821099932),
    ("triangle-pegs", "--set n=5", 13),
    ("triangle-pegs", "--set n=5 --set empty=4 --query count", 85258),
    ("triangle-pegs", "--set n=6 --query count", None),
    ("tower", "--set n=24", 307738670509229621147710358375321),
    ("tower", "--set n=1000", None),
    ("hex-slitherlink", "", None),
    ("tribones", "--set n=21", 185328),
    ("tribones", "--set n=33", 3688972842502560),
]


def beside_tuples(name: str, flags: str, answer: int | None, bench: Bench) -> None:
    """Where no answer is known, the two wordings must agree."""
    ours = bench.puz(f"{name}.puz", *flags.split(), value=answer)
    said = ours.records[0]
    peer = bench.puz(TUPLES / f"{name}.puz", *flags.split(), value=said["value"], status=said["status"], name="tuples")
    bench.report.ratio(ours, peer, within=1)


def up_to_symmetry(name: str, flags: str, answer: int, bench: Bench) -> None:
    """Tuples have no symmetries, so their wording gives only the plain count."""
    ours = bench.puz(f"{name}.puz", *flags.split(), "--query", "count up to symmetry", value=answer)
    bench.report.ratio(ours, bench.puz(TUPLES / f"{name}.puz", *flags.split(), name="tuples, the plain count"))


def pentominoes(bench: Bench) -> None:
    peer = bench.run("by hand", [bench.baseline("pentominoes"), 3, 4, 5], cap=120).expect(3940)
    bench.report.ratio(bench.puz("solid-pentominoes.puz", value=3940, cap=120), peer, better=1)


CASES: dict[str, Callable[[Bench], None]] = {
    **{f"{pair[0]} {pair[1]}".strip(): functools.partial(beside_tuples, *pair) for pair in PAIRS},
    "soma up to symmetry": functools.partial(up_to_symmetry, "soma", "", 240),
    "lozenges up to symmetry": functools.partial(up_to_symmetry, "lozenges", "--set n=6", 123222909271),
    "pentominoes in 3 x 4 x 5": pentominoes,
}
