"""Counts with Graphillion. Usage: graphillion_count.py paths|tours|dominoes N [ORDER]"""

import sys

from graphillion import GraphSet

work, n = sys.argv[1], int(sys.argv[2])
side = n + 1 if work == "paths" else n
points = side * side
edges = []
for point in range(points):
    if point % side + 1 < side:
        edges.append((point, point + 1))
    if point + side < points:
        edges.append((point, point + side))

# Row by row, as listed, beats Graphillion's own "greedy", "bfs" and "dfs".
GraphSet.set_universe(edges, traversal=sys.argv[3] if len(sys.argv) > 3 else "as-is")
families = {
    "paths": lambda: GraphSet.paths(0, points - 1),
    "tours": lambda: GraphSet.cycles(is_hamilton=True),
    "dominoes": GraphSet.perfect_matchings,
}
print(families[work]().len())
