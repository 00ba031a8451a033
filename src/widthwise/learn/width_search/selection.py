"""Which examples to keep: the heaviest set without a conflict, the complement of a least vertex cover."""

from functools import cache
from typing import NamedTuple

import numpy as np

from widthwise._types import Integers, Mask
from widthwise.geometry.bits import Bits, pack, row_counts, unpack
from widthwise.learn.width_search.examples import Examples
from widthwise.learn.width_search.graph import clique_bound, first_fit, minimum_cut

EXHAUSTIVE_SIZE = 40


class Selection(NamedTuple):
    """The examples `kept`. The others weigh `errors`, and no selection leaves out less than `lower_bound`."""

    kept: Mask
    errors: int
    lower_bound: int


def best_selection(graph: Bits, examples: Examples) -> Selection:
    """A selection to which no example can be added. It is the best for two classes, or few conflicts."""
    weights, order = examples.weights, least_contested_first(graph)
    if examples.class_count == 2:
        kept = quick_selection(graph, examples, order)
        errors = int(weights[~kept].sum())
        return Selection(kept, errors, errors)
    halves = _relaxation(graph, weights, order)
    core = order[halves[order] == 1]
    if len(core) <= EXHAUSTIVE_SIZE:
        kept = _exhaustive(graph, weights, core)
        lost_in_core = int(weights[core][~kept[core]].sum())
    else:
        kept = _local_search(graph, examples, core)
        lost_in_core = max(-(-int(weights[core].sum()) // 2), clique_bound(graph, weights, core))
    kept = _filled(graph, kept | (halves == 2), order)
    return Selection(kept, int(weights[~kept].sum()), int(weights[halves == 0].sum()) + lost_in_core)


def quick_selection(graph: Bits, examples: Examples, order: Integers) -> Mask:
    """A good selection among the examples of `order`. For two classes it is the best."""
    if examples.class_count == 2:
        return minimum_cut(graph, examples.weights, examples.labels == 0, order)
    return _expand_classes(graph, examples, first_fit(graph, order), order)


def least_contested_first(graph: Bits) -> Integers:
    """The order in which ties are settled: an example with fewer conflicts is less likely to be noise."""
    return np.argsort(row_counts(graph), kind="stable")


def _relaxation(graph: Bits, weights: Integers, order: Integers) -> Integers:
    """How many halves of each example the linear relaxation keeps, by a cut between two copies of the graph.

    Some best selection keeps those with two, and none of those with none (Nemhauser and Trotter 1975).
    """
    count, words = graph.shape
    offset = 64 * words
    doubled = np.zeros((2 * offset, 2 * words), np.uint64)
    doubled[:count, words:] = doubled[offset : offset + count, :words] = graph
    kept = minimum_cut(
        doubled,
        np.tile(np.pad(weights, (0, offset - count)), 2),
        np.arange(2 * offset) < offset,
        np.column_stack([order, order + offset]).ravel(),
    )
    halves: Integers = kept.reshape(2, offset)[:, :count].sum(axis=0)
    return halves


def _local_search(graph: Bits, examples: Examples, order: Integers) -> Mask:
    """Expand the classes until that gains nothing, from a greedy start and from the heaviest class alone."""
    labels, weights = examples.labels, examples.weights
    heaviest = np.bincount(labels[order], weights[order]).argmax()
    optima = []
    for kept in (first_fit(graph, order), first_fit(graph, order[labels[order] == heaviest])):
        reached = -1
        while (weight := weights[kept].sum()) > reached:
            reached, kept = weight, _expand_classes(graph, examples, kept, order)
        optima.append(kept)
    return max(optima, key=lambda kept: int(weights[kept].sum()))


def _expand_classes(graph: Bits, examples: Examples, kept: Mask, order: Integers) -> Mask:
    """Set each class in turn against all else that is kept. That graph is bipartite, so a cut is exact."""
    for label in np.unique(examples.labels[order[~kept[order]]]):
        in_class = examples.labels == label
        kept = minimum_cut(graph, examples.weights, in_class, order[(in_class | kept)[order]])
    return kept


def _filled(graph: Bits, kept: Mask, order: Integers) -> Mask:
    return first_fit(graph, np.append(np.flatnonzero(kept), order))


def _exhaustive(graph: Bits, weights: Integers, core: Integers) -> Mask:
    """The best selection among a few examples, as bits: each connected part alone, branching on its hub."""
    neighbours = pack(unpack(graph[core], len(graph))[:, core]).ravel().tolist()
    gains = weights[core].tolist()

    @cache
    def best(free: int) -> tuple[int, int]:
        if not free:
            return 0, 0
        part, vertices = 1 << free.bit_length() - 1, [free.bit_length() - 1]
        for vertex in vertices:
            while reached := neighbours[vertex] & free & ~part:
                vertices.append(reached.bit_length() - 1)
                part |= 1 << vertices[-1]
        hub = max(vertices, key=lambda vertex: (neighbours[vertex] & free).bit_count())
        others = part ^ (1 << hub)
        weight, chosen = best(others & ~neighbours[hub])
        weight, chosen = max(best(others), (weight + gains[hub], chosen | 1 << hub))
        weight_elsewhere, chosen_elsewhere = best(free ^ part)
        return weight + weight_elsewhere, chosen | chosen_elsewhere

    kept = np.zeros(len(graph), np.bool_)
    kept[core] = unpack(np.array([best((1 << len(core)) - 1)[1]], np.uint64), len(core))
    return kept
