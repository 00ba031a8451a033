"""Choosing the width by cross-validation.

Every candidate is one of the distances, picked by its rank, so the choice does not depend on their unit.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from widthwise._parallel import row_blocks, run_blocks
from widthwise._types import Array, Floats, Integers
from widthwise.geometry.bits import pack
from widthwise.geometry.widths import spread_distances
from widthwise.learn.width_search.conflicts import CACHED_CELLS, conflict_graph, open_balls
from widthwise.learn.width_search.examples import Examples
from widthwise.learn.width_search.search import nearest_kept_class, useful_jobs
from widthwise.learn.width_search.selection import least_contested_first, quick_selection
from widthwise.space.matrix import as_floats

_FOLDS = 5
_CONTESTED_SHARES = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])
_WIDER_CANDIDATES = 8
_WIDTHS_PER_ROUND = 4


def validated_width(matrix: Array, examples: Examples, diameter: float, n_jobs: int | None = -1) -> float:
    """The width whose kept examples best predict held-out ones. Of equally good widths, the narrowest."""
    widths = _candidates(matrix, examples, diameter)
    threads = useful_jobs(matrix, examples, n_jobs)
    errors: list[int] = []
    for block in row_blocks(len(widths), 1, _WIDTHS_PER_ROUND):
        arguments = [(matrix, examples, width) for width in widths[block]]
        errors += run_blocks(
            _held_out_errors, arguments, count=len(arguments), title="Choosing the width", n_jobs=threads
        )
        least = min(errors)
        if min(errors[-2:]) > least + 3 * np.sqrt(least + 1):  # Wider balls only go on to swallow classes.
            break
    # Neighbouring widths give much the same model, so their counts are pooled against noise.
    pooled = np.convolve(np.pad(errors, 1, mode="edge"), [1, 4, 1], mode="valid")
    return float(widths[pooled.argmin()])


def _candidates(matrix: Array, examples: Examples, diameter: float) -> Floats:
    """Widths that leave ever more examples in conflict, and then wider ones, which noisy labels call for."""
    onsets = np.quantile(_conflict_onsets(matrix, examples), _CONTESTED_SHARES, method="lower")
    wider = spread_distances(matrix, examples.items, diameter, 2 * _WIDER_CANDIDATES)
    return np.union1d(onsets[onsets > 0], wider[wider > onsets[-1]])


def _conflict_onsets(matrix: Array, examples: Examples) -> Floats:
    """For each example, the greatest width at which its ball meets none of another class."""
    nearest, second = np.full((2, len(matrix)), np.inf)
    nearest_class = np.zeros(len(matrix), np.int64)
    for label, run in enumerate(examples.class_runs):
        from_class = reduce(np.minimum, (block.min(axis=0) for block in _rows(matrix, examples.items[run])))
        nearest_class[from_class < nearest] = label
        nearest, second = np.minimum(nearest, from_class), np.minimum(second, np.maximum(nearest, from_class))
    onsets = []
    for label, run in enumerate(examples.class_runs):
        from_others = np.where(nearest_class == label, second, nearest)
        onsets += [np.maximum(block, from_others).min(axis=1) for block in _rows(matrix, examples.items[run])]
    return np.concatenate(onsets, dtype=np.float64)


def _rows(matrix: Array, items: Integers) -> Iterator[Floats]:
    """The rows of some items in blocks, with each item at distance zero from itself."""
    for rows in row_blocks(len(items), len(matrix), CACHED_CELLS):
        block = np.array(as_floats(matrix[items[rows]]))
        block[np.arange(len(block)), items[rows]] = 0
        yield block


def _held_out_errors(matrix: Array, examples: Examples, width: float) -> int:
    """A held-out item stays in the space without its label, so that one graph serves every fold."""
    graph = conflict_graph(open_balls(matrix, examples, np.array([width]))[0], examples)
    folds = np.arange(len(graph)) % _FOLDS
    errors = 0
    for fold in np.unique(folds):
        held = folds == fold
        order = least_contested_first(graph & pack(~held))
        kept = quick_selection(graph, examples, order[~held[order]])
        wrong = nearest_kept_class(matrix, examples, kept, examples.items[held]) != examples.labels[held]
        errors += int(examples.weights[held][wrong].sum())
    return errors
