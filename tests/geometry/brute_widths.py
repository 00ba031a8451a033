"""Widths and margins straight from their definitions, and small spaces to try them on."""

import numpy as np
from scipy.sparse.csgraph import floyd_warshall


def plain_widths(matrix, labelling):
    matrix, labelling = np.asarray(matrix, float), np.asarray(labelling)
    return np.where(labelling[:, None] != labelling, matrix, matrix.max()).min(axis=1)


def plain_margins(matrix, labelling, ids, y):
    widths = plain_widths(matrix, labelling)[ids]
    return np.where(np.asarray(labelling)[ids] == y, widths, -widths)


def pseudo_metric(random, size, longest=9):
    """Shortest paths over whole lengths, so that ties are exact. The last item may be a duplicate."""
    lengths = random.integers(1, longest + 1, (size, size))
    items = np.arange(size)
    if size > 2 and random.random() < 0.3:
        items[-1] = 0
    return floyd_warshall(lengths, directed=False)[np.ix_(items, items)]


def any_distance(random, size):
    """Not negative, and nothing more: it may be asymmetric, or positive on its diagonal."""
    if random.random() < 0.4:
        return pseudo_metric(random, size)
    matrix = random.integers(0, 7, (size, size)).astype(float)
    if random.random() < 0.6:
        np.fill_diagonal(matrix, 0)
    matrix[0, 1] = 7
    return matrix
