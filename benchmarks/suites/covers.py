"""Covers beside OR-Tools' set-cover heuristics, the audit beside NumPy, and the closure beside SciPy.

Every time starts from the same matrix. OR-Tools spends most of its own on building a model, so it is timed
with both of its ways to do that: a call for each element, and a protocol buffer, which is quicker.
"""

from collections.abc import Callable, Iterator

import numpy as np
from ortools.set_cover.python import set_cover
from ortools.set_cover.set_cover_pb2 import SetCoverProto
from scipy.sparse.csgraph import csgraph_from_dense, floyd_warshall

from benchmarks.harness import Table, geometric_mean, seconds, timed
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace
from widthwise.geometry.covers import cover

QUANTILES = (0.01, 0.05)
GUIDED_STEPS = 5000
AUDITED_ITEMS = 2000
CLOSED_ITEMS = 1000

COVER = [
    *("data", "N", "quantile", "OR-Tools", "cover", "lower bound", "size ratio", "cover s"),
    *("by calls s", "times faster", "by proto s", "times faster than proto"),
]
RATIOS = ("size ratio", "times faster", "times faster than proto")


def run(tasks: Tasks) -> Iterator[Table]:
    refined = Table("The default cover, and OR-Tools' model, greedy and guided local search", COVER)
    greedy = Table("The greedy cover, and OR-Tools' model and greedy", COVER)
    audit = Table(
        "The whole audit, and the triangle inequality row by row in NumPy",
        ["data", "N", "NumPy s", "audit s", "times faster"],
    )
    closure = Table(
        "The closure, and SciPy's Floyd-Warshall", ["data", "N", "SciPy s", "closure s", "times faster"]
    )
    for task in tasks.large():
        matrix = task.matrix()
        space = DistanceSpace(matrix)
        for quantile in QUANTILES:
            case, radius = (
                (task.name, len(task), quantile),
                float(np.quantile(matrix, quantile, method="lower")),
            )
            refined.add(*case, *_measure_cover(space, radius, "refined", GUIDED_STEPS))
            greedy.add(*case, *_measure_cover(space, radius, "greedy", 0))
        audit.add(task.name, *_measure_audit(matrix[:AUDITED_ITEMS, :AUDITED_ITEMS].copy()))
        closure.add(task.name, *_measure_closure(matrix[:CLOSED_ITEMS, :CLOSED_ITEMS].copy()))
    for table in (refined, greedy, audit, closure):
        means = (geometric_mean(table.column(name)) if name in RATIOS else None for name in table.columns[1:])
        table.add("geometric mean", *means)
        yield table


def _measure_cover(space: DistanceSpace, radius: float, method: str, guided_steps: int) -> tuple:
    def or_tools(build: Callable[[np.ndarray], set_cover.SetCoverModel]) -> int:
        return _or_tools_size(build(space.matrix <= radius), guided_steps)  # Symmetric, so a row is a ball.

    ours, time = cover(space, radius, method), seconds(lambda: cover(space, radius, method))
    theirs = or_tools(_model_by_proto)
    calls, proto = seconds(lambda: or_tools(_model_by_calls)), seconds(lambda: or_tools(_model_by_proto))
    sizes = theirs, len(ours), ours.lower_bound, len(ours) / theirs
    return *sizes, time, calls, calls / time, proto, proto / time


def _measure_audit(matrix: np.ndarray) -> tuple:
    _, baseline = timed(lambda: max((row - (row[:, None] + matrix).min(axis=0)).max() for row in matrix))
    time = seconds(lambda: DistanceSpace(matrix).audit())
    return len(matrix), baseline, time, baseline / time


def _measure_closure(matrix: np.ndarray) -> tuple:
    graph = csgraph_from_dense(matrix, null_value=None)
    baseline = seconds(lambda: floyd_warshall(graph, directed=False), repeats=2)
    time = seconds(lambda: DistanceSpace(matrix).closure())
    return len(matrix), baseline, time, baseline / time


def _model_by_calls(balls: np.ndarray) -> set_cover.SetCoverModel:
    model = set_cover.SetCoverModel()
    add_element = model.add_element_to_last_subset
    for ball in balls:
        model.add_empty_subset(1.0)
        for item in np.flatnonzero(ball).tolist():
            add_element(item)
    return model


def _model_by_proto(balls: np.ndarray) -> set_cover.SetCoverModel:
    proto, model = SetCoverProto(), set_cover.SetCoverModel()
    for ball in balls:
        proto.subset.add(cost=1.0, element=np.flatnonzero(ball).tolist())
    model.import_model_from_proto(proto)
    return model


def _or_tools_size(model: set_cover.SetCoverModel, guided_steps: int) -> int:
    solution = set_cover.SetCoverInvariant(model)
    set_cover.GreedySolutionGenerator(solution).next_solution()
    if guided_steps:
        search = set_cover.GuidedLocalSearch(solution)
        search.set_max_iterations(guided_steps)
        search.next_solution()
    return round(solution.cost())
