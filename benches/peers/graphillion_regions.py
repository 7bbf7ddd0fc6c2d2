"""Graphillion on an n x n grid. Usage: graphillion_regions.py districts|directed|reliability N ORDER"""

import sys

from graphillion import DiGraphSet, GraphSet  # type: ignore[import-not-found]

work, n, order = sys.argv[1], int(sys.argv[2]), sys.argv[3]
points = list(range(1, n * n + 1))
edges = [(a, b) for a in points for b in (a + 1, a + n) if b <= n * n and (b == a + n or a % n > 0)]

if work == "directed":
    DiGraphSet.set_universe([arc for a, b in edges for arc in ((a, b), (b, a))], traversal=order)
    print(DiGraphSet.directed_st_paths(1, n * n).len())
else:
    GraphSet.set_universe(edges, traversal=order)
    if work == "districts":
        print(GraphSet.balanced_partitions(dict.fromkeys(points, 1), lower=n, upper=n, num_comps=n).len())
    else:
        print(GraphSet.reliability(dict.fromkeys(edges, 0.9), points))
