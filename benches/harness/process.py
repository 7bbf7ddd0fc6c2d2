"""Measures whole processes."""

import json
import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


class Failed(Exception):
    """A program crashed or gave a wrong answer."""


@dataclass(frozen=True)
class Run:
    name: str
    cpu: float
    wall: float
    megabytes: float
    stdout: str
    stderr: str
    capped: bool  # Stopped at its time cap: the figures are lower bounds, and there is no answer.

    @property
    def records(self):
        """The objects of `puz run --json`, one for each run."""
        return [json.loads(line) for line in self.stdout.splitlines()]

    def expect(self, answer, read=str.strip):
        """Fails the case unless `read(stdout)` is the answer, both taken as text."""
        if not self.capped and str(found := read(self.stdout)) != str(answer):
            raise Failed(f"{self.name} answered {str(found)[:60]!r}, not {str(answer)[:60]!r}")
        return self


def measure(meter, name, command, *, cap, stdin, cwd, env, statuses):
    with tempfile.TemporaryDirectory() as folder:
        figures, given, stdout, stderr = (Path(folder, part) for part in ["figures", "in", "out", "err"])
        given.write_text(stdin)
        with given.open() as reads, stdout.open("w") as writes, stderr.open("w") as complains:
            process = subprocess.Popen(
                [meter, figures, *map(str, command)],
                stdin=reads,
                stdout=writes,
                stderr=complains,
                cwd=cwd or folder,
                env={**os.environ, **env},
                start_new_session=True,
            )
            capped = not finishes(process, cap)
        if not figures.exists() or not (capped or process.returncode in statuses):
            raise Failed(f"{name} ended with status {process.returncode}: {stderr.read_text().strip()[-300:]!r}")
        cpu, wall, peak = map(float, figures.read_text().split())
        return Run(name, cpu, wall, peak / 1e6, stdout.read_text(), stderr.read_text(), capped)


def finishes(process, seconds):
    """Whether the process ends in time. Nothing that it started is left running, even after Ctrl-C."""
    try:
        process.wait(seconds)
        return True
    except subprocess.TimeoutExpired:
        return False
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
