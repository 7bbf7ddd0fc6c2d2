"""Counts with Graphillion. Usage: graphillion_count.py ants|paths|tours|dominoes N ORDER"""

import sys

from graphillion import DiGraphSet, GraphSet

work, n, order = sys.argv[1], int(sys.argv[2]), sys.argv[3]
side = n + 1 if work == "paths" else n
points = side * side
edges = []
for point in range(points):
    if point % side + 1 < side:
        edges.append((point, point + 1))
    if point + side < points:
        edges.append((point, point + side))

if work == "ants":
    crossings = [[(a, b), (b, a)] for a, b in edges]
    DiGraphSet.set_universe([arc for crossing in crossings for arc in crossing], traversal=order)
    once = {point: 1 for point in range(points)}
    uncrossed = DiGraphSet({}).non_supergraphs(DiGraphSet(crossings))
    family = DiGraphSet.graphs(in_degree_constraints=once, out_degree_constraints=once, graphset=uncrossed)
else:
    GraphSet.set_universe(edges, traversal=order)
    families = {
        "paths": lambda: GraphSet.paths(0, points - 1),
        "tours": lambda: GraphSet.cycles(is_hamilton=True),
        "dominoes": GraphSet.perfect_matchings,
    }
    family = families[work]()
print(family.len())
