"""Builds, installs and runs puz and its peers, each when a case first asks for it."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .process import Failed, measure
from .report import Report

BENCHES = Path(__file__).resolve().parent.parent
ROOT = BENCHES.parent
PUZZLES = ROOT / "puzzles"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()

# A run is repeated while the repeats so far have taken less than this.
QUICK_SECONDS = 2


class Skipped(Exception):
    """Something that a case needs is not on this machine."""


def succeeds(*command):
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


class Bench:
    def __init__(self, options):
        self.options = options
        self.report = Report()
        self.scratch = TARGET / "bench"
        self.scratch.mkdir(parents=True, exist_ok=True)

    def run(self, name, command, *, cap=60, repeats=5, stdin="", cwd=None, env=None, statuses=(0,)):
        """The fastest of up to `repeats` runs, each stopped after `cap` seconds, in an empty folder by default."""
        meter = self.compiled(BENCHES / "harness" / "meter.rs")
        runs = []
        while len(runs) < repeats and sum(run.wall for run in runs) < QUICK_SECONDS:
            runs.append(measure(meter, name, command, cap=cap, stdin=stdin, cwd=cwd, env=env or {}, statuses=statuses))
        return min(runs, key=lambda run: run.wall)

    def puz(self, file, *flags, threads=1, value=None, status=None, name="puz", **options):
        """`puz run FILE --json`, with its `value` and `status` checked if they are given."""
        command = [self.binary, "run", PUZZLES / file, "--json", "--threads", threads, *flags]
        run = self.run(name, command, statuses=(0, 1, 3), **options)
        for field, answer in [("value", value), ("status", status)]:
            if answer is not None:
                run.expect(answer, lambda _, field=field: " ".join(str(record[field]) for record in run.records))
        return run

    @functools.cached_property
    def binary(self):
        if self.options.puz:
            return self.given("puz")
        if not succeeds("cargo", "build", "--release", "--quiet"):
            sys.exit("puz does not build")
        return TARGET / "release" / "puz"

    def baseline(self, name):
        """The program `baselines/NAME.rs`."""
        return self.compiled(BENCHES / "baselines" / f"{name}.rs")

    def compiled(self, source):
        binary = self.scratch / source.stem
        is_fresh = binary.exists() and binary.stat().st_mtime > source.stat().st_mtime
        if not is_fresh and not succeeds("rustc", "-O", "--edition", "2021", "-o", binary, source):
            raise Failed(f"{source.name} does not compile")
        return binary

    def python(self, *requirements):
        """The interpreter of a virtual environment that has these PyPI packages."""
        environment = self.scratch / "venv"
        python = environment / "bin" / "python"
        if not (environment / "bin" / "pip").exists() and not succeeds(sys.executable, "-m", "venv", environment):
            raise Skipped("Python cannot make a virtual environment")
        for requirement in requirements:
            installed = environment / f"{requirement}.installed"
            pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            if not installed.exists() and not succeeds(*pip, requirement):
                raise Skipped(f"{requirement} cannot be installed")
            installed.touch()
        return python

    def program(self, name):
        """A program on the PATH."""
        if not (path := shutil.which(name)):
            raise Skipped(f"{name} is not on the PATH")
        return path

    def given(self, flag):
        """The path behind a flag such as `--ggcount`."""
        path = getattr(self.options, flag.replace("-", "_"))
        if not path or not path.exists():
            raise Skipped(f"there is no {path}" if path else f"needs --{flag} PATH")
        return path.resolve()

    def file(self, name, text):
        """Writes a generated input, and gives its path."""
        path = self.scratch / name
        path.write_text(text)
        return path
