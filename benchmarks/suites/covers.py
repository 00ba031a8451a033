"""Covers beside OR-Tools' set-cover heuristics, and the triangle audit beside NumPy."""

from collections.abc import Iterator

import numpy as np
from ortools.set_cover.python import set_cover

from benchmarks.harness import Table, geometric_mean, seconds, timed
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace
from widthwise.geometry.covers import cover

QUANTILES = (0.01, 0.05)
GUIDED_STEPS = 5000
AUDITED_ITEMS = 2000

CASE = ["data", "N", "quantile"]
REFINED = [*CASE, "OR-Tools", "cover", "lower bound", "size ratio", "OR-Tools s", "cover s", "times faster"]
GREEDY = [*CASE, "OR-Tools", "cover", "OR-Tools s", "cover s", "times faster"]
AUDIT = ["data", "N", "NumPy s", "audit s", "times faster"]


def run(tasks: Tasks) -> Iterator[Table]:
    refined = Table("The default cover, and OR-Tools' model, greedy and guided local search", REFINED)
    greedy = Table("The greedy cover, and OR-Tools' model and greedy", GREEDY)
    audit = Table("The whole audit, and the triangle inequality row by row in NumPy", AUDIT)
    for task in tasks.large():
        matrix = task.matrix()
        space = DistanceSpace(matrix)
        for quantile in QUANTILES:
            radius = float(np.quantile(matrix, quantile, method="lower"))
            refined.add(task.name, len(task), quantile, *_measure_refined(space, radius))
            greedy.add(task.name, len(task), quantile, *_measure_greedy(space, radius))
        audit.add(task.name, AUDITED_ITEMS, *_measure_audit(matrix[:AUDITED_ITEMS, :AUDITED_ITEMS].copy()))
    for table in (refined, greedy, audit):
        ratios = ("size ratio", "times faster")
        means = (geometric_mean(table.column(name)) if name in ratios else None for name in table.columns[1:])
        table.add("geometric mean", *means)
        yield table


def _measure_refined(space: DistanceSpace, radius: float) -> tuple:
    theirs, baseline = timed(lambda: _or_tools_size(space.matrix, radius, GUIDED_STEPS))
    ours, time = cover(space, radius), seconds(lambda: cover(space, radius))
    return theirs, len(ours), ours.lower_bound, len(ours) / theirs, baseline, time, baseline / time


def _measure_greedy(space: DistanceSpace, radius: float) -> tuple:
    baseline = seconds(lambda: _or_tools_size(space.matrix, radius, 0))
    time = seconds(lambda: cover(space, radius, "greedy"))
    sizes = _or_tools_size(space.matrix, radius, 0), len(cover(space, radius, "greedy"))
    return *sizes, baseline, time, baseline / time


def _measure_audit(matrix: np.ndarray) -> tuple:
    rows = 50
    some_rows = seconds(lambda: [(row - (row[:, None] + matrix).min(axis=0)).max() for row in matrix[:rows]])
    baseline, time = some_rows * len(matrix) / rows, seconds(lambda: DistanceSpace(matrix).audit())
    return baseline, time, baseline / time


def _or_tools_size(matrix: np.ndarray, radius: float, guided_steps: int) -> int:
    model = set_cover.SetCoverModel()
    for ball in matrix <= radius:  # The tasks are symmetric, so a row is a ball.
        model.add_empty_subset(1.0)
        for item in np.flatnonzero(ball).tolist():
            model.add_element_to_last_subset(item)
    solution = set_cover.SetCoverInvariant(model)
    set_cover.GreedySolutionGenerator(solution).next_solution()
    if guided_steps:
        search = set_cover.GuidedLocalSearch(solution)
        search.set_max_iterations(guided_steps)
        search.next_solution()
    return round(solution.cost())
