"""The paper's definitions, word for word, and small spaces of every kind to try them on."""

from itertools import combinations, permutations

import numpy as np
from scipy.spatial.distance import cdist

from widthwise import DistanceSpace

KINDS = {
    "points": lambda random, size: cdist(*[random.normal(size=(size, 2))] * 2),
    "grid": lambda random, size: cdist(*[random.integers(0, 4, (size, 3))] * 2, "cityblock"),
    "asymmetric": lambda random, size: random.integers(0, 4, (size, size)),
    "negative": lambda random, size: random.integers(-20, 20, (size, size)),
    "tenths": lambda random, size: random.integers(0, 12, (size, size)) / 10,
    "single": lambda random, size: random.random((size, size), dtype=np.float32),
    "wide integers": lambda random, size: random.integers(0, 10**12, (size, size)),
    "every magnitude": lambda random, size: 10.0 ** random.integers(-300, 300, (size, size)),
}


def small_spaces(sizes=(2, 3, 4, 5, 7, 9), seed=0):
    random = np.random.default_rng(seed)
    for kind in KINDS:
        for size in sizes:
            yield space_of(kind, size, random)


def space_of(kind, size, seed=0):
    matrix = KINDS[kind](np.random.default_rng(seed), size)
    matrix[0, 0] = matrix[0].min()  # Or it might be refused as a similarity.
    return DistanceSpace(matrix)


def matrix_f(space):
    distances = space.matrix.astype(np.float64)
    near, far = np.array(list(permutations(range(len(space)), 2))).T
    return distances[:, far] - distances[:, near]


def levels_of(matrix):
    values, counts = np.unique(matrix[matrix > 0], return_counts=True)
    return values[::-1], counts[::-1]


def some_widths(matrix, most=12):
    """Zero, levels from the greatest to the least, the doubles just under them, and a width past them all."""
    values = levels_of(matrix)[0]
    chosen = values[np.linspace(0, len(values) - 1, min(most, len(values))).astype(int)]
    return np.concatenate([[0, 2 * matrix.max()], chosen, np.nextafter(chosen, 0)])


def count_columns(signs):
    return len({column.tobytes() for column in signs.T})


def first_largest_shattered(signs):
    best = ()
    for size in range(1, len(signs) + 1):
        shattered = (
            rows
            for rows in combinations(range(len(signs)), size)
            if count_columns(signs[list(rows)]) == 2**size
        )
        if (rows := next(shattered, None)) is None:
            break
        best = rows
    return best
