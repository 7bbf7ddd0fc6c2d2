"""Move puzzles as one first writes them, the 24-puzzle, Sokoban collections and Ricochet Robots."""

import functools
import random
import re
from collections.abc import Callable
from pathlib import Path

from harness import BENCHES, PUZZLES, Bench, Failed

OWN = BENCHES / "puzzles" / "moves"
Case = Callable[[Bench], None]

LIFT = ["--set", "gens=[1,1,1,2,2,1,1]", "--set", "chips=[1,1,1,3,2,1,1]"]
TURNS = "D3 L3 F3 D2 B1 R3 D1 L1 B2 D2 F1 R3"
SCRAMBLE = "[" + ", ".join(f'("{face}", {quarters})' for face, quarters in map(tuple, TURNS.split())) + "]"

# The robots' cells and the target's, numbered from 0 in reading order: the hardest of 1,500 random starts.
RICOCHETS = [(242, 92, 246, 19, 133), (46, 22, 127, 69, 133), (208, 109, 251, 151, 87), (19, 218, 168, 9, 133)]

SECONDS_FOR_A_LEVEL = 10


def timed(file: Path | str, flags: list[str], seconds: float, value: int | None = None) -> Case:
    def case(bench: Bench) -> None:
        bench.report.limit(bench.puz(file, *flags, value=value, status="optimal", cap=2 * seconds + 10), under=seconds)

    return case


def on_map(file: str, parameter: str, draw: Callable[[random.Random], list[str]], seconds: float, *flags: str) -> Case:
    def case(bench: Bench) -> None:
        path = bench.file(f"{parameter}.txt", "\n".join(draw(random.Random(1))))
        timed(OWN / file, ["--set", f"{parameter}=@{path}", *flags], seconds)(bench)

    return case


def maze(dice: random.Random) -> list[str]:
    """Each room opens to the one above or to its left, and a few to both."""
    rows = [["#"] * 501 for _ in range(501)]
    for row in range(1, 501, 2):
        for col in range(1, 501, 2):
            doors = [door for door in [(row - 1, col), (row, col - 1)] if min(door) > 0]
            dice.shuffle(doors)
            for r, c in [(row, col), *doors[: 2 if dice.random() < 0.05 else 1]]:
                rows[r][c] = "."
    rows[499][1], rows[1][499] = "S", "E"
    return ["".join(row) for row in rows]


def heat(dice: random.Random) -> list[str]:
    return ["".join(dice.choices("123456789", k=141)) for _ in range(141)]


def valley(dice: random.Random) -> list[str]:
    """No wind blows up or down the columns of the two gates."""

    def row() -> str:
        return "".join(dice.choice(".<>" if col in (0, 119) else ".<>^v") for col in range(120))

    return ["#." + "#" * 120, *(f"#{row()}#" for _ in range(25)), "#" * 120 + ".#"]


def twenty_four_quickly(bench: Bench) -> None:
    run = bench.puz(OWN / "twenty-four.puz", "--query", "solve any", status="solved")
    bench.report.limit(run, under=1)
    [record] = bench.puz(OWN / "twenty-four.puz", "--timeout", 5, repeats=1).records
    bench.report.row("moves", f"{run.records[0]['value']}; after 5 s, {record['value']}")


def twenty_four(bench: Bench) -> None:
    run = bench.puz(OWN / "twenty-four.puz", "--memory", "8G", value=81, status="optimal", cap=900)
    bench.report.limit(run, under=600)
    bench.report.limit(run, by="megabytes", under=8000)


def levels(folder: str, count: int, flags: list[str], status: str, target: int, bench: Bench) -> None:
    def level(number: int) -> Path:
        suffix = "X" if folder == "original-and-extra" and number > 50 else ""
        return Path(bench.given("sokoban-levels") / folder / f"{number}{suffix}.txt")

    limits = ["--set", "walk_cost=0", "--timeout", SECONDS_FOR_A_LEVEL, "--memory", "8G"]
    missed = []
    for number in range(1, count + 1):
        [record] = bench.puz("sokoban.puz", "--set", f"level=@{level(number)}", *limits, *flags, repeats=1).records
        if record["status"] == "unsolvable":
            raise Failed(f"level {number} has a solution")
        missed += [number] * (record["status"] != status)
    figure = f"{count - len(missed)} of {count}" + (f", all but {missed}" if 0 < len(missed) < 10 else "")
    met = count - len(missed) >= target
    bench.report.claim(f"{status} in {SECONDS_FOR_A_LEVEL} s", figure, target=str(target), met=met)


def ricochet(cells: tuple[int, ...], bench: Bench) -> None:
    walls = "/".join(re.findall(r"^  \|(.*)", (PUZZLES / "ricochet-robots.puz").read_text(), re.MULTILINE))
    peer = bench.run("by hand", [bench.baseline("ricochet"), walls], stdin=" ".join(map(str, cells)))
    *robots, target = (f"cell({cell // 16 + 1}, {cell % 16 + 1})" for cell in cells)
    flags = ["--set", f"robots=[{', '.join(robots)}]", "--set", f"target={target}"]
    ours = bench.puz("ricochet-robots.puz", *flags, value=peer.stdout.strip(), status="optimal")
    bench.report.ratio(ours, peer, within=2)


ANY = ["--query", "solve any"]
CASES: dict[str, Case] = {
    "knight's tour": timed(OWN / "knight-moves.puz", [], 1, 63),
    "seven pairs and a lift": timed(OWN / "elevator.puz", LIFT, 2, 65),
    "water sort, 12 tubes": timed(OWN / "water-sort.puz", [], 5, 32),
    "24 pancakes, declared in another order": timed(OWN / "pancakes-reordered.puz", [], 1, 24),
    "maze, 501 x 501": on_map("maze.puz", "maze", maze, 1),
    "runs over a heat map, 141 x 141": on_map("crucible.puz", "heat", heat, 1),
    "valley of winds, 25 x 120": on_map("blizzard.puz", "valley", valley, 2, "--set", "period=600"),
    "cube, 12 turns": timed("cube.puz", ["--set", f"scramble={SCRAMBLE}"], 5, 12),
    "Hanoi, 15 discs": timed("hanoi.puz", ["--set", "discs=15"], 10, 129),
    "SameGame, 6 x 7": timed(
        "samegame.puz", ["--set", "blocks=3322121/1132111/2132313/1312212/2122221/1232312"], 10, 183
    ),
    "24-puzzle, some solution": twenty_four_quickly,
    "24-puzzle, optimal": twenty_four,
    "Microban, any solution": functools.partial(levels, "microban1", 155, ANY, "solved", 154),
    "Microban, the fewest pushes": functools.partial(levels, "microban1", 155, [], "optimal", 153),
    "XSokoban, any solution": functools.partial(levels, "original-and-extra", 90, ANY, "solved", 25),
    **{f"Ricochet Robots, start {at + 1}": functools.partial(ricochet, cells) for at, cells in enumerate(RICOCHETS)},
}
