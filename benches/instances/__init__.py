"""The puzzles that suites run: generated ones, and published ones."""
