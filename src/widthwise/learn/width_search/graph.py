"""Independent sets, flows and cliques in a graph whose rows are bit sets."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from widthwise._kernel import kernel
from widthwise._types import Integers, Mask
from widthwise.geometry.bits import ONE, Bits, pack


def minimum_cut(graph: Bits, weights: Integers, is_left: Mask, order: Integers) -> Mask:
    """The heaviest independent set among the vertices of `order`, whose every edge has one end on the left.

    It is the complement of a minimum cut. Of equally heavy sets it is the one that keeps the earliest
    vertices of `order`, so that a tie favours neither side.
    """
    present = _as_mask(order, len(graph))
    # An edge carries more than one unit only between two heavy vertices. The others have no place in `flow`.
    place = np.full(len(graph), -1)
    sides = [np.flatnonzero(present & side & (weights > 1)) for side in (is_left, ~is_left)]
    for side in sides:
        place[side] = np.arange(len(side))
    flow, partners = np.zeros((len(sides[0]), len(sides[1])), np.int32), np.zeros_like(graph)
    left, path = order[is_left[order]], np.empty(len(graph) + 1, np.int64)
    spare, open_ends, vertices = weights.astype(np.int64), pack(present & ~is_left), pack(present)
    layers, pushed = np.empty((len(order) + 2, graph.shape[1]), np.uint64), True
    while pushed:
        roots = left[spare[left] > 0]
        _find_layers(graph, partners, roots, vertices.copy(), layers, path)
        pushed = _augment(graph, partners, flow, place, spare, roots, open_ends, layers, path)
    has_spare = spare[order] > 0  # Such a vertex is in every heaviest set.
    return _keep_in_order(graph, partners, np.append(order[has_spare], order[~has_spare]), vertices)


def first_fit(graph: Bits, order: Integers) -> Mask:
    """The independent set that takes each vertex of `order` in turn, if it can."""
    return _keep_in_order(graph, np.zeros_like(graph), order, pack(_as_mask(order, len(graph))))


def clique_bound(graph: Bits, weights: Integers, order: Integers) -> int:
    """Weight that every independent set among the vertices of `order` must leave out."""
    return _pack_cliques(graph, weights.astype(np.int64), order, pack(_as_mask(order, len(graph))))


def _as_mask(vertices: Integers, size: int) -> Mask:
    mask = np.zeros(size, np.bool_)
    mask[vertices] = True
    return mask


@kernel
def _find_layers(
    graph: Bits, partners: Bits, roots: Integers, unseen: Bits, layers: Bits, queue: Integers
) -> None:
    """The vertices at each number of steps from the `roots`, up to the first layer that is empty."""
    for index, root in enumerate(roots):
        queue[index] = root
        _remove(unseen, root)
    depth, start, stop = 0, 0, len(roots)
    while start < stop:
        steps, layer = partners if depth % 2 else graph, layers[depth + 1]
        layer[:] = 0
        for vertex in queue[start:stop]:
            for word in range(len(layer)):
                layer[word] |= steps[vertex, word]
        depth, start = depth + 1, stop
        for word in range(len(layer)):
            layer[word] = reached = layer[word] & unseen[word]
            unseen[word] ^= reached
            while reached:
                queue[stop] = 64 * word + np.int64(trailing_zeros(reached))
                reached &= reached - ONE
                stop += 1


@kernel
def _augment(
    graph: Bits,
    partners: Bits,
    flow: Integers,
    place: Integers,
    spare: Integers,
    roots: Integers,
    open_ends: Bits,
    layers: Bits,
    path: Integers,
) -> bool:
    """One phase of Dinic's method: push flow down through the layers, and say whether there was any.

    A path leaves the left by any edge, and returns by one that carries flow: those are the `partners`. It
    stops at one of the `open_ends`, the vertices on the right with `spare` weight.
    """
    pushed = False
    for root in roots:
        path[0], depth = root, 0
        while spare[root] and depth >= 0:
            vertex = path[depth]
            end = -1 if depth % 2 else _first_common(graph[vertex], open_ends)
            if end < 0:
                steps = partners[vertex] if depth % 2 else graph[vertex]
                path[depth + 1] = _first_common(steps, layers[depth + 1])
                if path[depth + 1] >= 0:
                    depth += 1
                else:
                    _remove(layers[depth], vertex)
                    depth -= 1
                continue
            path[depth + 1] = end
            amount = min(spare[root], spare[end])
            for step in range(1, depth, 2):
                row, column = place[path[step + 1]], place[path[step]]
                amount = min(amount, flow[row, column] if min(row, column) >= 0 else 1)
            for step in range(depth + 1):
                left, right = path[step + step % 2], path[step + 1 - step % 2]
                row, column = place[left], place[right]
                starts_or_stops = True
                if min(row, column) >= 0:
                    before = flow[row, column]
                    flow[row, column] += -amount if step % 2 else amount
                    starts_or_stops = before == 0 or flow[row, column] == 0
                if starts_or_stops:
                    partners[left, right >> 6] ^= _bit(right)
                    partners[right, left >> 6] ^= _bit(left)
            spare[root] -= amount
            spare[end] -= amount
            if spare[end] == 0:
                _remove(open_ends, end)
            depth, pushed = 0, True
    return pushed


@kernel
def _keep_in_order(graph: Bits, partners: Bits, order: Integers, undecided: Bits) -> Mask:
    """Keep each vertex that is still undecided. That drops its neighbours, which keeps their partners."""
    kept = np.zeros(len(graph), np.bool_)
    path = np.empty(len(graph) + 1, np.int64)
    for root in order:
        path[0], depth = root, 0 if undecided[root >> 6] & _bit(root) else -1
        while depth >= 0:
            vertex = path[depth]
            _remove(undecided, vertex)
            kept[vertex] = depth % 2 == 0
            path[depth + 1] = _first_common(partners[vertex] if depth % 2 else graph[vertex], undecided)
            depth += 1 if path[depth + 1] >= 0 else -1
    return kept


@kernel
def _pack_cliques(graph: Bits, spare: Integers, order: Integers, unspent: Bits) -> int:
    """Spend the weights on cliques, greedily. An independent set keeps one vertex of each at most."""
    clique, lost = np.empty(len(graph) + 1, np.int64), 0
    for root in order:
        while spare[root]:
            common, size, amount = unspent.copy(), 0, spare[root]
            vertex = root
            while vertex >= 0:
                clique[size], amount = vertex, min(amount, spare[vertex])
                size += 1
                for word in range(len(common)):
                    common[word] &= graph[vertex, word]
                vertex = _first_common(common, unspent)
            lost += amount * (size - 1)
            for member in clique[:size]:
                spare[member] -= amount
                if spare[member] == 0:
                    _remove(unspent, member)
    return lost


@kernel
def _first_common(first: Bits, second: Bits) -> int:
    """The least member of both sets, or -1."""
    for word in range(len(first)):
        common = first[word] & second[word]
        if common:
            return 64 * word + int(np.int64(trailing_zeros(common)))
    return -1


@kernel
def _remove(members: Bits, vertex: int) -> None:
    members[vertex >> 6] &= ~_bit(vertex)


@kernel
def _bit(vertex: int) -> np.uint64:
    return ONE << np.uint64(vertex & 63)
