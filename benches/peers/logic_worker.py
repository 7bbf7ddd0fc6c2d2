"""A warm peer for published logic puzzles. Usage: logic_worker.py puzzlekit SECONDS | noqx SECONDS PATH

It reads a puzzle of the puzzlekit dataset from each line, as JSON, and answers with its CPU time and how many solutions it
found: null if it ran out of time. noqx looks for two, and puzzlekit can look for only one.
"""

import importlib
import json
import logging
import sys
import time
from collections.abc import Iterator
from typing import Any

Rows = list[list[str]]

SYMBOLS = {
    "masyu": {"w": "circle_L__1", "1": "circle_L__1", "b": "circle_L__2", "2": "circle_L__2"},
    "yinyang": {"w": "circle_M__1", "b": "circle_M__2"},
    "tents": {"x": "tents__1"},
}
COMPASS = {"n": "top", "s": "bottom", "w": "left", "e": "right"}
BLACK = 2


def entries(rows: Rows) -> Iterator[tuple[int, int, str]]:
    return ((row, col, word) for row, line in enumerate(rows) for col, word in enumerate(line))


def add_walls(puzzle: Any, rooms: Rows) -> None:
    for row, col, room in entries(rooms):
        for side, other in [("top", rooms[max(row - 1, 0)][col]), ("left", rooms[row][max(col - 1, 0)])]:
            if other != room:
                puzzle.edge[row, col, side, "normal"] = True


def add_clue(puzzle: Any, genre: str, row: int, col: int, word: str) -> None:
    here = (row, col, "center", "normal")
    if genre == "kakuro" and word != "0":
        puzzle.symbol[here] = "kakuro__1"
        for total, corner in zip(word.split(","), ["bottom_left", "top_right"], strict=False):
            if total.isdigit():
                puzzle.text[row, col, "center", f"corner_{corner}"] = int(total)
    elif word in ("-", ".") or genre == "kakuro":
        pass
    elif genre in SYMBOLS:
        puzzle.symbol[here] = SYMBOLS[genre][word]
    elif genre == "yajilin" and word[-1] in COMPASS:
        puzzle.text[row, col, "center", f"arrow_{COMPASS[word[-1]]}"] = int(word[:-1])
    else:
        puzzle.text[here] = int(word) if word.isdigit() else "?"
        if genre == "akari":
            puzzle.surface[here] = BLACK


def noqx_puzzle(genre: str, size: list[int], problem: Rows) -> Any:
    rows, cols, *others = size
    defaults = importlib.import_module("noqx.manager").modules[genre].parameters.items()
    settings = {name: it["default"] for name, it in defaults} | {"stars": str(sum(others))}
    puzzle = importlib.import_module("noqx.puzzle").Puzzle(genre, "", settings)
    puzzle.row, puzzle.col = rows, cols
    margins: Rows = []
    if genre == "nonogram":
        margins, problem = problem, []
    elif genre == "tents":
        margins, problem = [[count] for count in problem[0] + problem[1]], problem[2:]
    elif genre in ("heyawake", "lits", "norinori", "starbattle"):
        add_walls(puzzle, problem[-rows:])
        problem = problem[:-rows]
    for line, at, word in entries(margins):
        away = at - len(margins[line])
        if word.isdigit():
            row, col = (away, line) if line < cols else (line - cols, away)
            puzzle.text[row, col, "center", "normal"] = int(word)
    for row, col, word in entries(problem):
        add_clue(puzzle, genre, row, col, word)
    return puzzle


def noqx(request: dict[str, Any], seconds: int) -> tuple[float, int | None]:
    manager, backend = (importlib.import_module(f"noqx.{name}") for name in ["manager", "clingo"])
    if request["genre"] not in manager.modules:
        manager.load_solver("solver", request["genre"])
    backend.Config.time_limit, backend.Config.max_solutions_to_find = seconds, 2
    puzzle = noqx_puzzle(request["genre"], request["size"], request["problem"])
    start, wall = time.process_time(), time.monotonic()
    solver = backend.ClingoSolver()
    solver.solve(manager.generate_program(puzzle))
    return time.process_time() - start, len(solver.solution()) if time.monotonic() - wall < seconds else None


def puzzlekit(request: dict[str, Any], seconds: int) -> tuple[float, int | None]:
    library = importlib.import_module("puzzlekit")
    library.get_solver_class(request["genre"])
    options = {"time_limit_sec": seconds, "num_search_workers": 1}
    start = time.process_time()
    status = library.solve(request["text"], request["genre"], solver_options=options).solution_data["status"]
    return time.process_time() - start, {"Optimal": 1, "Feasible": 1, "Infeasible": 0}.get(status)


sys.path += sys.argv[3:]
logging.disable()
answers, sys.stdout = sys.stdout, sys.stderr
for asked in sys.stdin:
    try:
        answer = {"noqx": noqx, "puzzlekit": puzzlekit}[sys.argv[1]](json.loads(asked), int(sys.argv[2]))
    except (ValueError, KeyError, IndexError, AssertionError):
        answer = (0, 0)
    print(json.dumps(answer), file=answers, flush=True)
