"""Which items to keep as prototypes."""

import numpy as np

from widthwise._types import Floats, Integers, Mask


def nearness_to_others(units: Floats, own_items: Integers) -> Floats:
    """Each candidate's nearness to each item, and to itself that to the next, as a new item's would be."""
    nearness: Floats = np.exp(-units)
    own = np.arange(len(units)), own_items
    nearness[own] = 0
    nearness[own] = nearness.max(axis=1)
    return nearness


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


def hardest(scores: Floats, is_class: Mask, count: int, random: np.random.Generator) -> Integers:
    """A quarter at random, so that no region is left bare, and the rest by least margin."""
    margins = scores[is_class] - np.where(is_class, -np.inf, scores).max(axis=1)
    margins[random.permutation(len(margins))[: count // 4]] = -np.inf
    return np.argsort(margins, kind="stable")[:count]
