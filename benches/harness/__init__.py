"""What a suite needs. A suite is a file in `suites/` whose `CASES` maps names to functions of a `Bench`."""

from .bench import BENCHES, PUZZLES, Bench, Skipped
from .process import Failed, Run

__all__ = ["BENCHES", "PUZZLES", "Bench", "Failed", "Run", "Skipped"]
