"""Which items to look at first, and which to keep as prototypes."""

import numpy as np

from widthwise._types import Floats, Integers


def sample_of_all_classes(labels: Integers, size: int, random: np.random.Generator) -> Integers:
    """At most `size` positions at random, save that a quarter of them are shared evenly among the classes."""
    if size >= len(labels):
        return np.arange(len(labels))
    order = random.permutation(len(labels))
    by_class = order[np.argsort(labels[order], kind="stable")]
    sizes = np.bincount(labels)
    turns = np.empty(len(labels), dtype=np.intp)
    turns[by_class] = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    quota = max(1, size // (4 * len(sizes)))
    return np.sort(order[np.argsort(turns[order] >= quota, kind="stable")[:size]])


def most_telling(nearness: Floats, targets: Floats, count: int) -> Integers:
    """Forward selection: each row picked is the one that adds most to a least-squares fit of `targets`."""
    centred = nearness - nearness.mean(axis=1, keepdims=True)
    gram = centred @ centred.T
    # What is left of each row, and of its products with the targets, once the picked rows are taken out.
    squares = gram.diagonal() + 1e-3 * gram.diagonal().mean(dtype=np.float64) + np.finfo(np.float32).tiny
    products = (centred @ (targets - targets.mean(axis=0)).astype(np.float32)).astype(np.float64)
    directions = np.empty((count, len(gram)))
    is_picked = np.zeros(len(gram), dtype=bool)
    for step in range(count):
        best = np.where(is_picked, -1, np.einsum("ij,ij->i", products, products) / squares).argmax()
        is_picked[best] = True
        length = np.sqrt(squares[best])
        directions[step] = (gram[best] - directions[:step, best] @ directions[:step]) / length
        directions[step, is_picked] = 0
        products -= np.outer(directions[step], products[best] / length)
        squares -= np.square(directions[step])
    return np.flatnonzero(is_picked)


def hardest(margins: Floats, count: int, random: np.random.Generator) -> Integers:
    """A quarter at random, so that no region is left bare, and the rest by least margin."""
    ranked = margins.copy()
    ranked[random.permutation(len(margins))[: count // 4]] = -np.inf
    return np.sort(np.argsort(ranked, kind="stable")[:count])
