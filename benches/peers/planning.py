"""Move puzzles as PDDL, each as a domain and a problem, for Fast Downward.

Identical pieces have no names, as in puz: a planner that told Klotski's blocks apart would never finish.
"""

from pathlib import Path

DOMAINS = Path(__file__).parent / "pddl"
DIRS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def read(picture):
    """Rows between `/`, as a map from cells to symbols."""
    rows = [row.split() if " " in picture and "#" not in picture else row for row in picture.split("/")]
    return {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}


def step(cell, direction, times=1):
    return cell[0] + times * direction[0], cell[1] + times * direction[1]


def word(thing):
    return "c{}-{}".format(*thing) if isinstance(thing, tuple) else thing


def atoms(facts):
    return " ".join(f"({' '.join(map(word, fact))})" for fact in facts)


def problem(domain, objects, start, goal):
    names = " ".join(f"{' '.join(map(word, things))} - {kind}" for kind, things in objects.items())
    parts = f"(:objects {names}) (:init {atoms(start)}) (:goal (and {atoms(goal)}))"
    return f"(define (problem puzzle) (:domain {domain}) {parts})"


def beside(cells):
    return [("beside", cell, step(cell, d)) for cell in cells for d in DIRS if step(cell, d) in cells]


def tiles(start, target):
    def placed(picture):
        return [("blank", cell) if tile == "0" else ("at", f"t{tile}", cell) for cell, tile in read(picture).items()]

    cells = read(start)
    objects = {"tile": [f"t{tile}" for tile in cells.values() if tile != "0"], "cell": cells}
    goal = [fact for fact in placed(target) if fact[0] == "at"]
    return (DOMAINS / "tiles.pddl").read_text(), problem("tiles", objects, placed(start) + beside(cells), goal)


def sokoban(level):
    cells = {cell: symbol for cell, symbol in read(level).items() if symbol != "#"}
    start = [("player" if s in "@+" else "box" if s in "$*" else "clear", cell) for cell, s in cells.items()]
    lines = [(cell, step(cell, d), step(cell, d, 2)) for cell in cells for d in DIRS]
    start += beside(cells) + [("line", *line) for line in lines if all(cell in cells for cell in line)]
    goal = [("box", cell) for cell, symbol in cells.items() if symbol in ".*+"]
    return (DOMAINS / "sokoban.pddl").read_text(), problem("sokoban", {"cell": cells}, start, goal)


def blocks(picture, home, *, alike, slides):
    """Blocks that slide until `A` has its first cell at `home`. `slides(shape)` gives directions and distances."""
    cells = read(picture)
    kinds, start = {}, [("free", cell) for cell, symbol in cells.items() if symbol == "."]
    for label in sorted(set(cells.values()) - {"."}):
        first, *_ = own = [cell for cell, symbol in cells.items() if symbol == label]
        shape = tuple(step(cell, first, -1) for cell in own)
        kind = kinds.setdefault(shape if alike and label != "A" else label, (f"block-{label.lower()}", shape))[0]
        start.append((kind, first))

    # One action for each way to slide, over the cells that it touches; `fits` lists where those can lie.
    predicates, actions = ["(free ?c - cell)"], []
    for kind, shape in kinds.values():
        predicates.append(f"({kind} ?c - cell)")
        for d, far in slides(shape):
            name, after = f"{kind}-{len(actions)}", [step(cell, d, far) for cell in shape]
            touched = sorted({step(cell, d, times) for cell in shape for times in range(far + 1)})
            names = {offset: f"?c{at}" for at, offset in enumerate(touched)}
            needs = [(kind, names[0, 0]), *(("free", names[cell]) for cell in touched if cell not in shape)]
            adds = [(kind, names[after[0]]), *(("free", names[cell]) for cell in shape if cell not in after)]
            drops = [(kind, names[0, 0]), *(("free", names[cell]) for cell in after if cell not in shape)]
            parameters = " ".join(names.values())
            predicates.append(f"(fits-{name} {parameters} - cell)")
            actions.append(
                f"(:action {name} :parameters ({parameters} - cell)"
                f" :precondition (and (fits-{name} {parameters}) {atoms(needs)})"
                f" :effect (and {atoms(adds)} {' '.join(f'(not {atoms([fact])})' for fact in drops)}))"
            )
            places = ([step(cell, offset) for offset in touched] for cell in cells)
            start += [(f"fits-{name}", *place) for place in places if all(cell in cells for cell in place)]
    header = f"(:requirements :strips :typing) (:types cell) (:predicates {' '.join(predicates)})"
    domain = "\n".join(["(define (domain blocks)", header, *actions, ")"])
    return domain, problem("blocks", {"cell": cells}, start, [("block-a", home)])


def klotski(picture):
    return blocks(picture, (3, 1), alike=True, slides=lambda _: [(d, 1) for d in DIRS])


def rush_hour(lot):
    def slides(shape):
        lane = DIRS[2:] if (0, 1) in shape else DIRS[:2]
        return [(d, far) for d in lane for far in range(1, 7 - len(shape))]

    return blocks(lot, (2, 4), alike=False, slides=slides)
