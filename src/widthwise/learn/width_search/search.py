"""The best labelling at one width, and its margin error at many."""

from typing import NamedTuple

import numpy as np

from widthwise._parallel import row_blocks, run_blocks
from widthwise._types import Array, Floats, Integers, Mask
from widthwise.geometry.bits import unpack
from widthwise.learn.width_search.conflicts import CACHED_CELLS, conflict_graph, open_balls
from widthwise.learn.width_search.examples import Examples
from widthwise.learn.width_search.selection import best_selection

_WIDTHS_PER_READ = 7
_CELLS_WORTH_THREADS = 1 << 19


class WidestLabelling(NamedTuple):
    """A class for every item, and the `kept` items, ascending, whose margins reach the width.

    The margins of `errors` sample items fall short, and no labelling has fewer than `lower_bound`.
    """

    labelling: Integers
    kept: Integers
    errors: int
    lower_bound: int


class MarginCurve(NamedTuple):
    """The margin error reached at each width, and one that no labelling beats: for two classes, the same."""

    widths: Floats
    margin_errors: Floats
    lower_bounds: Floats


def best_labelling(matrix: Array, examples: Examples, width: float) -> WidestLabelling:
    """Give each kept ball its example's class, and every other item the class of the nearest kept item."""
    balls = open_balls(matrix, examples, np.array([width]))[0]
    selection = best_selection(conflict_graph(balls, examples), examples)
    labelling = np.full(len(matrix), -1)
    for label, run in enumerate(examples.class_runs):
        labelling[unpack(np.bitwise_or.reduce(balls[run][selection.kept[run]]), len(matrix))] = label
    outside = np.flatnonzero(labelling < 0)
    labelling[outside] = nearest_kept_class(matrix, examples, selection.kept, outside)
    kept = np.sort(examples.items[selection.kept])
    return WidestLabelling(labelling, kept, selection.errors, selection.lower_bound)


def nearest_kept_class(matrix: Array, examples: Examples, kept: Mask, items: Integers) -> Integers:
    """The class of the kept example nearest to each item. A tie goes to the lowest position."""
    classes, barred = np.zeros(len(matrix), np.intp), np.full(len(matrix), np.inf, np.float32)
    classes[examples.items[kept]], barred[examples.items[kept]] = examples.labels[kept], 0
    nearest = np.empty(len(items), np.intp)
    for rows in row_blocks(len(items), len(matrix), CACHED_CELLS):
        # Barring the other columns is several times as quick as gathering these.
        nearest[rows] = (matrix[items[rows]] + barred).argmin(axis=1)
    return classes[nearest]


def margin_curve(matrix: Array, examples: Examples, widths: Floats, n_jobs: int | None = -1) -> MarginCurve:
    """The margin error of `best_labelling` at each width."""
    blocks = row_blocks(len(widths), 1, _WIDTHS_PER_READ)
    arguments = ((matrix, examples, widths[block]) for block in blocks)
    threads = useful_jobs(matrix, examples, n_jobs)
    parts = run_blocks(_error_counts, arguments, count=len(blocks), title="Trying widths", n_jobs=threads)
    errors, lower_bounds = np.concatenate(list(parts)).T / examples.weights.sum()
    return MarginCurve(widths, errors, lower_bounds)


def useful_jobs(matrix: Array, examples: Examples, n_jobs: int | None) -> int | None:
    """One, where trying a few widths takes less time than starting threads."""
    return n_jobs if len(examples.items) * len(matrix) > _CELLS_WORTH_THREADS else 1


def _error_counts(matrix: Array, examples: Examples, widths: Floats) -> Integers:
    graphs = (conflict_graph(balls, examples) for balls in open_balls(matrix, examples, widths))
    selections = (best_selection(graph, examples) for graph in graphs)
    return np.array([(selection.errors, selection.lower_bound) for selection in selections])
