"""Counting problems as one first writes them, and the bundled ones with their text shuffled."""

import functools
import random
import re
from collections.abc import Callable
from typing import NamedTuple

from harness import BENCHES, PUZZLES, Bench, Failed, Run

OWN = BENCHES / "puzzles" / "first-wordings"


class Problem(NamedTuple):
    """`answer` is a status, a value, or a value's remainder by `modulus`."""

    file: str
    flags: str
    answer: str | int
    seconds: float
    modulus: int | None = None


PROBLEMS = [
    Problem("alternating-sign-matrices", "", 12611311859677500, 1),
    Problem("chromatic", "--set n=8", 80230005664823836896025957493440612138236534610605993048090, 2),
    Problem("circular-logic", "", 15964587728784, 1),
    Problem("crack-free-walls", "", 806844323190414, 1),
    Problem("criss-cross", "", 7130034, 3),
    Problem("cubic-graphs", "", 976273961160363172131825, 1),
    Problem("districts-free", "", 99699033, 1),
    Problem("few-repeats", "", 227485267000992000, 1),
    Problem("fixed-polyominoes", "--set n=10", 36446, 1),
    Problem("hampaths", "", 730044829512632, 2),
    Problem("hardin", "--set n=210", 669154742, 1, modulus=10**9),
    Problem("knights", "", 1067638, 1),
    Problem("knights", "--set w=12", 964730606632516, 6),
    Problem("large-domains", "", "solved", 1),
    Problem("latin-rectangles", "", 587159944704, 1),
    Problem("long-matchings", "--set n=40000 --query solve", "solved", 3),
    Problem("menage", "", 312400218671253762, 1),
    Problem("one-ascent", "", 409511334375, 3),
    Problem("open-path", "--set n=100", "solved", 1),
    Problem("pe237", "--set n=10000", 88946736, 1, modulus=10**8),
    Problem("pe237", "--set n=100000", 52387936, 15, modulus=10**8),
    Problem("pe275", "", 964, 3),
    Problem("pe324", "--set n=1000", 24806056, 3, modulus=100000007),
    Problem("pe741", "--set n=20", 444432474300844787327725684969440000, 1),
    Problem("prize-strings", "", 1918080160, 1),
    Problem("robot-walks", "", 331951449665644800, 1),
    Problem("summations", "", 190569291, 1),
    Problem("three-digit-sums", "", 378158756814587, 1),
    Problem("top-dice", "", 7448717393364181966, 1),
    Problem("triangle-colourings", "", 10834893628237824, 1),
    Problem("wide-objective", "", 14999, 1),
]

# The bundled counting puzzles, at sizes that take long enough to time.
BUNDLED = {
    "ants": {"n": 14},
    "colourings": {"n": 18},
    "dominoes": {"n": 22},
    "kings-by-size": {"n": 16},
    "knights-tours": {"height": 6, "width": 7},
    "langford": {"n": 12},
    "magic-squares": {"n": 4},
    "maze-paths": {},
    "paths": {"n": 13},
    "pentominoes": {"height": 6, "width": 10},
    "queens": {"n": 14},
    "tatami": {"height": 30, "width": 81},
    "tours": {"n": 16},
}

# Other queries for the portfolio.
QUERIES = {
    "domination": ["--set", "n=13"],
    "golomb": ["--set", "n=8"],
    "lights-out": ["--set", "n=9"],
    "still-life": ["--set", "n=7"],
    "tours": ["--set", "n=12", "--query", "solve"],
    "dominoes": ["--set", "n=18", "--query", "sample 1"],
}


def first_wording(problem: Problem, bench: Bench) -> None:
    run: Run = bench.puz(OWN / f"{problem.file}.puz", *problem.flags.split(), cap=3 * problem.seconds)
    if not run.capped:
        found = run.records[0]["status" if isinstance(problem.answer, str) else "value"]
        if problem.modulus:
            found = functools.reduce(lambda rest, digit: (10 * rest + int(digit)) % (problem.modulus or 1), found, 0)
        if str(found) != str(problem.answer):
            raise Failed(f"puz answered {str(found)[:60]}, not {problem.answer}")
    bench.report.limit(run, under=problem.seconds)


def scrambled(items: str) -> str:
    """The same list in an order that has nothing to do with the board."""
    return f"[({items})[at * 7919 % size({items}) + 1] for at in 1..size({items})]"


def shuffled(text: str, seed: int) -> str:
    """The rules in another order, every list of indices and of a rule's instances scrambled, and the axes exchanged."""
    lists = r"cells|links|edges|pairs\(dirs8\)|pairs\(leaps\(1, 2\)\)|rows \+ cols \+ diagonals|windows\(2, 2\)"
    heads = r"var \w+\[(?:\w+ in )?|rule .*?for [\w(), ]+? in "
    text = re.sub(rf"(?m)^({heads})({lists})", lambda found: found[1] + scrambled(found[2]), text)
    text = text.replace("grid height by width", "grid width by height")
    parts = re.split(r"\n(?=\S)", text)
    places = [at for at, part in enumerate(parts) if part.startswith("rule")]
    for at, rule in zip(places, random.Random(seed).sample([parts[at] for at in places], len(places))):
        parts[at] = rule
    return "\n".join(parts)


def settings(name: str) -> list[str]:
    return [word for parameter, value in BUNDLED[name].items() for word in ("--set", f"{parameter}={value}")]


def beside_itself(name: str, bench: Bench) -> None:
    plain: Run = bench.puz(f"{name}.puz", *settings(name), status="counted", name="as bundled")
    file = bench.file("shuffled.puz", shuffled((PUZZLES / f"{name}.puz").read_text(), seed=1))
    bench.report.ratio(bench.puz(file, *settings(name), value=plain.records[0]["value"]), plain, within=2)


def beside_each_engine(name: str, flags: list[str], bench: Bench) -> None:
    auto: Run = bench.puz(f"{name}.puz", *flags, "--engine", "auto")
    if auto.capped:
        raise Failed("`auto` gave no answer")
    runs: list[Run] = []
    for engine in ("dfs", "transfer"):
        command = [bench.binary, "run", PUZZLES / f"{name}.puz", "--json", "--threads", 1, "--engine", engine, *flags]
        run: Run = bench.run(engine, command, cap=2 * auto.wall + 1, statuses=(0, 1, 2, 3))
        if not run.capped and run.records and run.records[0]["status"] == auto.records[0]["status"]:
            runs.append(run.expect(auto.records[0]["value"], lambda _, run=run: run.records[0]["value"]))
    bench.report.ratio(auto, min(runs, key=lambda run: run.cpu), within=3)


CASES: dict[str, Callable[[Bench], None]] = {
    **{f"first wording: {it.file} {it.flags}".strip(): functools.partial(first_wording, it) for it in PROBLEMS},
    **{f"shuffled: {name}": functools.partial(beside_itself, name) for name in BUNDLED},
    **{f"auto: {name}": functools.partial(beside_each_engine, name, settings(name)) for name in BUNDLED},
    **{
        f"auto: {name} {' '.join(flags)}": functools.partial(beside_each_engine, name, flags)
        for name, flags in QUERIES.items()
    },
}
