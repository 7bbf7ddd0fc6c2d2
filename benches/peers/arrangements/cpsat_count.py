"""Counts with CP-SAT on one worker: `queens N`, or `cover FILE` with each item's options as JSON."""

import json
import sys

from ortools.sat.python import cp_model


def queens(model, n):
    column = [model.new_int_var(0, int(n) - 1, "") for _ in range(int(n))]
    for slope in (0, 1, -1):
        model.add_all_different(queen + slope * row for row, queen in enumerate(column))


def cover(model, path):
    with open(path) as file:
        items = json.load(file)
    chosen = {option: model.new_bool_var("") for option in sorted(set().union(*items))}
    for options in items:
        model.add_exactly_one(chosen[option] for option in options)


class Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self):
        self.count += 1


model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
{"queens": queens, "cover": cover}[sys.argv[1]](model, sys.argv[2])
solver.parameters.enumerate_all_solutions = True
solver.parameters.num_workers = 1
solver.parameters.linearization_level = 0
solver.solve(model, counter)
print(counter.count)
