"""Slow and plain twins of the covering code, and small spaces to try them on."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from widthwise import DistanceSpace


def least_cover_size(within):
    """`within[x, c]` says whether the ball around c holds x."""
    balls = [sum(1 << int(item) for item in np.flatnonzero(ball)) for ball in within.T]
    unions, size = {0}, 0
    while (1 << len(within)) - 1 not in unions:
        unions, size = {union | ball for union in unions for ball in balls}, size + 1
    return size


def plain_greedy(within):
    uncovered, chosen = np.ones(len(within), bool), []
    while uncovered.any():
        chosen.append(int(within[uncovered].sum(axis=0).argmax()))
        uncovered &= ~within[:, chosen[-1]]
    return sorted(chosen)


def has_four_cycle(adjacent):
    return any(
        adjacent[a, b] and adjacent[b, c] and adjacent[c, d] and adjacent[d, a]
        for w, x, y, z in combinations(range(len(adjacent)), 4)
        for a, b, c, d in [(w, x, y, z), (w, x, z, y), (w, y, x, z)]
    )


def space_of_graph(adjacent):
    """The metric space whose graph at radius 1 is this one."""
    matrix = np.where(adjacent, 1, 2)
    np.fill_diagonal(matrix, 0)
    return DistanceSpace(matrix)


def random_problem(seed, size):
    """A matrix and a radius with a cover: metric, full of ties, asymmetric, or signed with any diagonal."""
    random = np.random.default_rng(seed)
    if seed % 4 == 0:
        points = random.random((size, 3))
        matrix = cdist(points, points)
    elif seed % 4 == 1:
        points = random.integers(0, 3, (size, 5))
        matrix = cdist(points, points, "cityblock")
    elif seed % 4 == 2:
        matrix = random.random((size, size)) * (1 - np.eye(size))
    else:
        matrix = random.normal(size=(size, size)) - np.eye(size)
    share = min(0.6, random.uniform(2, 6) / size)
    return matrix, max(np.quantile(matrix, share, method="lower"), matrix.min(axis=1).max())
