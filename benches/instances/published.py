"""The puzzles of the puzzlekit dataset, as parameters for puz, and its solutions as puz's are compared with them."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BENCHES, PUZZLES

Rows = list[list[str]]
Cell = tuple[int, int]
Solution = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """`problem` and `solution` are the words of each line below the size."""

    name: str
    text: str
    size: list[int]
    problem: Rows
    solution: Rows

    @property
    def cells(self) -> list[Cell]:
        return [(row, col) for row in range(self.size[0]) for col in range(self.size[1])]

    @property
    def is_for_tuning(self) -> bool:
        return zlib.crc32(self.name.encode()) % 2 == 0

    def picture(self, number: int = -1) -> Rows:
        """One of the pictures at the end of the problem; -1 is the last."""
        return self.problem[len(self.problem) + number * self.size[0] :][: self.size[0]]


@dataclass(frozen=True)
class Genre:
    folder: str
    program: Path
    params: Callable[[Entry], dict[str, str]]
    agrees: Callable[[Entry, Solution], bool]

    def entries(self, dataset: Path) -> list[Entry]:
        """Those that come with a whole problem and a whole solution, the smallest first."""
        data = json.loads((dataset / "assets/data" / self.folder / f"{self.folder}_dataset.json").read_text())["data"]
        entries = []
        for name, item in data.items():
            size, *problem = words(item["problem"])
            rows, cols = int(size[0]), int(size[1])
            solution = words(item["solution"])[1 : rows + 1]
            if len(problem) >= rows and [len(row) for row in solution] == [cols] * rows:
                entries.append(Entry(name, item["problem"], [int(word) for word in size], problem, solution))
        return sorted(entries, key=lambda entry: (len(entry.cells), entry.name))


def words(text: str) -> Rows:
    return [line.split() for line in text.splitlines() if line.strip()]


def text(rows: Rows, symbols: dict[str, str] | None = None) -> str:
    symbols = {"-": ".", "@": ".", **(symbols or {})}
    return "/".join(" ".join(symbols.get(symbol, symbol) for symbol in row) for row in rows)


def picture(name: str, symbols: dict[str, str] | None = None) -> Callable[[Entry], dict[str, str]]:
    return lambda entry: {name: text(entry.picture(), symbols)}


def listed(rows: Iterable[Any]) -> str:
    return str(list(rows)).replace("'", "")


def fillomino(entry: Entry) -> dict[str, str]:
    """The rules set no largest number, so it is taken from the published solution."""
    return {"given": text(entry.picture()), "largest": str(max(int(it) for row in entry.solution for it in row))}


def heyawake(entry: Entry) -> dict[str, str]:
    numbers: dict[str, str] = {}
    rooms = [[numbers.setdefault(room, str(len(numbers) + 1)) for room in row] for row in entry.picture()]
    return {"clue": text(entry.picture(-2)), "room": text(rooms)}


def kakuro(entry: Entry) -> dict[str, str]:
    def clue(word: str) -> str:
        sums = "".join(total + mark for total, mark in zip(word.split(","), "v>", strict=False) if total)
        return sums if "," in word else "." if word == "0" else "#"

    return {"clue": text([[clue(word) for word in row] for row in entry.picture()])}


def nonogram(entry: Entry) -> dict[str, str]:
    return {"downward": listed(entry.problem[: entry.size[1]]), "across": listed(entry.problem[entry.size[1] :])}


def star_battle(entry: Entry) -> dict[str, str]:
    return {"stars": str(entry.size[2]), "map": text(entry.picture(), {"#": "."})}


def sudoku(entry: Entry) -> dict[str, str]:
    return {"box": str(round(entry.size[0] ** 0.5)), "given": text(entry.picture())}


def tents(entry: Entry) -> dict[str, str]:
    downward, across = (listed('"?"' if count == "-" else count for count in line) for line in entry.problem[:2])
    return {"across": across, "downward": downward, "field": text(entry.picture(), {"x": "T"})}


def where(rows: Rows, symbols: str) -> set[Cell]:
    return {(row, col) for row, line in enumerate(rows) for col, it in enumerate(line) if it in symbols.split()}


def marks(published: str, ours: str) -> Callable[[Entry, Solution], bool]:
    return lambda entry, found: where(entry.solution, published) == where(found["board"], ours)


def chosen(var: str, published: str = "x") -> Callable[[Entry, Solution], bool]:
    def agrees(entry: Entry, found: Solution) -> bool:
        ours = {cell for cell, value in zip(entry.cells, found["vars"][var], strict=True) if value}
        return ours == where(entry.solution, published)

    return agrees


def digits(entry: Entry, found: Solution) -> bool:
    return all(entry.solution[row][col] in ("-", found["board"][row][col]) for row, col in entry.cells)


def steps(rows: int, cols: int) -> list[tuple[Cell, Cell]]:
    """The pairs of neighbours, in puz's order."""
    starts = [(row, col) for row in range(rows) for col in range(cols)]
    pairs = [((row, col), end) for row, col in starts for end in [(row, col + 1), (row + 1, col)]]
    return [(start, end) for start, end in pairs if end[0] < rows and end[1] < cols]


def line(var: str) -> Callable[[Entry, Solution], bool]:
    return lambda entry, found: (
        found["vars"][var]
        == [("e" if a[0] == b[0] else "s") in entry.solution[a[0]][a[1]] for a, b in steps(*entry.size[:2])]
    )


def fence(entry: Entry, found: Solution) -> bool:
    inside = where(entry.solution, "x")
    sides = steps(entry.size[0] + 1, entry.size[1] + 1)
    beside = [(a, (a[0] - (b[1] - a[1]), a[1] - (b[0] - a[0]))) for a, b in sides]
    return found["vars"]["fence"] == [(one in inside) != (other in inside) for one, other in beside]


def bridges(entry: Entry, found: Solution) -> bool:
    return all(marks(published, ours)(entry, found) for published, ours in zip("12ab", "-=|H", strict=True))


def rectangles(entry: Entry, found: Solution) -> bool:
    owner = {cell: number for number, piece in enumerate(found["pieces"]) for cell in piece["cells"]}
    return all(
        (owner[f"r{r + 1}c{c + 1}"] == owner[f"r{s + 1}c{d + 1}"]) == (entry.solution[r][c] == entry.solution[s][d])
        for (r, c), (s, d) in steps(*entry.size[:2])
    )


FIRST_WORDINGS = BENCHES / "puzzles" / "logic"

GENRES = {
    "akari": Genre("Akari", PUZZLES / "akari.puz", picture("board", {"x": "#"}), marks("o", "*")),
    "cave": Genre("Cave", PUZZLES / "cave.puz", picture("clue"), chosen("rock", "-")),
    "fillomino": Genre("Fillomino", PUZZLES / "fillomino.puz", fillomino, digits),
    "hashi": Genre("Hashi", PUZZLES / "hashi.puz", picture("map"), bridges),
    "heyawake": Genre("Heyawake", PUZZLES / "heyawake.puz", heyawake, chosen("black")),
    "hitori": Genre("Hitori", PUZZLES / "hitori.puz", picture("number"), chosen("black")),
    "kakuro": Genre("Kakuro", PUZZLES / "kakuro.puz", kakuro, digits),
    "kurodoko": Genre("Kuromasu", FIRST_WORDINGS / "kurodoko.puz", picture("clue"), chosen("black")),
    "lits": Genre("LITS", PUZZLES / "lits.puz", picture("room"), marks("L I T S", "L I T S")),
    "masyu": Genre("Masyu", PUZZLES / "masyu.puz", picture("pearl", dict(zip("wb12", "o*o*"))), line("line")),
    "nonogram": Genre("Nonogram", PUZZLES / "nonogram.puz", nonogram, chosen("filled")),
    "norinori": Genre("Norinori", PUZZLES / "norinori.puz", picture("room"), chosen("shaded")),
    "nurikabe": Genre("Nurikabe", FIRST_WORDINGS / "nurikabe.puz", picture("clue"), chosen("sea")),
    "shikaku": Genre("Shikaku", FIRST_WORDINGS / "shikaku.puz", picture("clue"), rectangles),
    "slitherlink": Genre("Slitherlink", PUZZLES / "slitherlink.puz", picture("clue"), fence),
    "star battle": Genre("Starbattle", PUZZLES / "star-battle.puz", star_battle, chosen("star")),
    "sudoku": Genre("Sudoku", PUZZLES / "sudoku.puz", sudoku, digits),
    "tents": Genre("Tent", PUZZLES / "tents.puz", tents, marks("o", "^")),
    "yajilin": Genre("Yajilin", PUZZLES / "yajilin.puz", picture("clue", {"x": "#", "@": "#"}), line("line")),
    "yin-yang": Genre(
        "YinYang", PUZZLES / "yin-yang.puz", picture("given", {"w": "o", "b": "*"}), chosen("black", "b")
    ),
}
NUMBERLINK = Genre("NumberLink", PUZZLES / "numberlink.puz", picture("given"), line("wire"))
