"""Published logic puzzles at their real sizes, beside noqx and puzzlekit.

Only the half of each genre that no setting was tuned on is run. The peers get a sample of it, evenly spread over the sizes.
"""

import functools
import json
import select
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from harness import BENCHES, Bench, Failed, Run
from harness.report import verdict
from instances.published import FIRST_WORDINGS, GENRES, NUMBERLINK, Entry, Genre

SECONDS = 10
SAMPLE = 12
# In a longer run the start does not matter.
WORTH_WARMING = 0.05

# Where a peer's name for a genre is not ours. `None` if it lacks the genre, or most of its sizes.
NAMES: dict[str, dict[str, str | None]] = {
    "noqx": {"sudoku": None, "star battle": "starbattle", "yin-yang": "yinyang", "numberlink": "numlin"},
    "puzzlekit": {
        **dict.fromkeys(["fillomino", "hashi", "numberlink"]),
        "kurodoko": "kuromasu",
        "star battle": "starbattle",
        "tents": "tent",
        "yin-yang": "yin_yang",
    },
}
REQUIREMENTS = {"noqx": "clingo==5.8.3", "puzzlekit": "puzzlekit==0.3.4"}

# For each genre so far, warm and with the start of puz.
gains: dict[str, list[tuple[float, float]]] = {"noqx": [], "puzzlekit": []}


@dataclass(frozen=True)
class Result:
    seconds: float
    status: str


def solve(bench: Bench, genre: Genre, entry: Entry, repeats: int = 1) -> Result:
    flags = [word for name, value in genre.params(entry).items() for word in ("--set", f"{name}={value}")]
    run = bench.puz(genre.program, *flags, cap=SECONDS, repeats=repeats)
    if run.capped:
        return Result(SECONDS, "unknown")
    answer = run.records[0]
    if answer["status"] != "multiple" and not (answer["solutions"] and genre.agrees(entry, answer["solutions"][0])):
        raise Failed(f"{entry.name} is {answer['status']}, and not as published")
    return Result(run.cpu, answer["status"])


def ask_peer(bench: Bench, peer: str, genre: str, entries: list[Entry]) -> list[tuple[float, int | None]]:
    """The time and the solutions of each. A new process first warms up on the smallest."""
    path = [bench.given("noqx")] if peer == "noqx" else []
    command = [bench.python(REQUIREMENTS[peer]), BENCHES / "peers" / "logic_worker.py", peer, str(SECONDS), *path]
    answers: list[tuple[float, int | None]] = []
    while len(answers) < len(entries):
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, text=True) as worker:
            assert worker.stdin and worker.stdout
            for number, entry in enumerate([entries[0], *entries[len(answers) :]]):
                request = {"genre": genre, "size": entry.size, "problem": entry.problem, "text": entry.text}
                print(json.dumps(request), file=worker.stdin, flush=True)
                # Neither can be stopped while it builds its model.
                is_ready = select.select([worker.stdout], [], [], SECONDS + 2 if number else None)[0]
                line = worker.stdout.readline() if is_ready else f"[{SECONDS}, null]"
                if not line:
                    raise Failed(f"{peer} has crashed on {entry.name}")
                seconds, solutions = json.loads(line)
                answers += [(SECONDS if solutions is None else seconds, solutions)] if number else []
                if not is_ready:
                    break
            worker.kill()
    return answers


def warm(bench: Bench, genre: Genre, entry: Entry, cold: float) -> float:
    """The time of one more copy in an `--each`, which keeps nothing from one puzzle for the next."""
    if cold > WORTH_WARMING:
        return cold
    values = {name: json.loads(it) if it[0] == "[" or it.isdigit() else it for name, it in genre.params(entry).items()}
    copies, flags = round(3 * WORTH_WARMING / cold), ["--each", f"{','.join(values)}=@-", "--format", "jsonl"]
    flags += ["--without", "shared-rules"]
    few, many = (
        bench.puz(genre.program, *flags, stdin=f"{json.dumps(values)}\n" * n, repeats=3) for n in (1, 1 + copies)
    )
    if [record["status"] for record in many.records] != ["unique"] * (1 + copies):
        raise Failed(f"{entry.name} is not unique in an --each")
    return (many.cpu - few.cpu) / copies


def compare(bench: Bench, name: str, genre: Genre, entries: list[Entry], has_target: bool) -> None:
    """Geometric means, over the puzzles where the peer finds one solution or runs out of time. It may read the others
    otherwise."""
    sample = [entries[round(at * (len(entries) - 1) / (SAMPLE - 1))] for at in range(SAMPLE)]
    colds = [solve(bench, genre, entry, repeats=3).seconds for entry in sample]
    warms = [warm(bench, genre, entry, cold) for entry, cold in zip(sample, colds, strict=True)]
    for peer, names in NAMES.items():
        if not (their_name := names.get(name, name)):
            continue
        answers = ask_peer(bench, peer, their_name, sample)
        kept = [at for at, (_, solutions) in enumerate(answers) if solutions in (1, None)]
        if not kept:
            raise Failed(f"{peer} solves none as published")
        columns = [colds, warms, [seconds for seconds, _ in answers]]
        cold, own, theirs = (statistics.geometric_mean(column[at] for at in kept) for column in columns)
        label = f"{peer} on {len(kept)}, {sum(solutions is None for _, solutions in answers)} stopped"
        figures = [f"{1000 * own:.1f} ms ({1000 * cold:.1f} ms)", f"{label}: {1000 * theirs:.1f} ms"]
        ratio = f"{theirs / own:.1f}x ({theirs / cold:.1f}x)"
        judged = ["ahead", verdict(own < theirs)] if has_target else []
        bench.report.row("warm (with its start)", *figures, ratio, *judged)
        gains[peer] += [(theirs / own, theirs / cold)] if has_target else []


def published(
    name: str, genre: Genre, bench: Bench, share: int = 99, side: int = 1000, has_target: bool = True
) -> None:
    entries = [
        entry for entry in genre.entries(bench.given("dataset")) if not entry.is_for_tuning and max(entry.size) <= side
    ]
    results = [solve(bench, genre, entry) for entry in entries]
    answered = [result.seconds for result in results if result.status != "unknown"]
    figures = f"{len(answered)} of {len(entries)}, the slowest in {max(answered):.2f} s"
    bench.report.claim(
        f"within {SECONDS} s", figures, target=f"{share}%", met=100 * len(answered) >= share * len(entries)
    )
    for status, measure in [("unknown", "unanswered"), ("multiple", "not unique")]:
        if names := [entry.name for entry, result in zip(entries, results, strict=True) if result.status == status]:
            bench.report.row(measure, f"{len(names)}: {', '.join(names[:4])}")
    unique = [entry for entry, result in zip(entries, results, strict=True) if result.status != "multiple"]
    compare(bench, name, genre, unique, has_target)


def overall(bench: Bench) -> None:
    for peer, all_gains in gains.items():
        if all_gains:
            gain, cold = (statistics.geometric_mean(column) for column in zip(*all_gains, strict=True))
            measure, ratio = f"geometric mean of {len(all_gains)}", f"{gain:.1f}x ({cold:.1f}x)"
            bench.report.claim(measure, "", peer=peer, ratio=ratio, target="10x", met=gain >= 10)


def lattice(bench: Bench) -> None:
    """Four times the cells and the clues should take about four times as much."""

    def run(side: int) -> Run:
        rows = "/".join("".join("1" if row % 2 and col % 2 else "." for col in range(side)) for row in range(side))
        return bench.puz(
            FIRST_WORDINGS / "nurikabe.puz", "--set", f"clue={rows}", status="unique", name=f"{side} x {side}"
        )

    for by in ["cpu", "megabytes"]:
        bench.report.ratio(run(91), run(45), by=by, within=6)


CASES: dict[str, Callable[[Bench], None]] = {
    **{name: functools.partial(published, name, genre) for name, genre in GENRES.items()},
    "all genres": overall,
    "numberlink up to 15 x 15": functools.partial(
        published, "numberlink", NUMBERLINK, share=90, side=15, has_target=False
    ),
    "nurikabe of 91 x 91": lattice,
}
