"""Partitions of a space into cells, from one cell to a cell for each item."""

import math

import numpy as np

from widthwise._types import Integers
from widthwise.space.distance_space import DistanceSpace

GROWTH = 1.12  # Of the number of cells, from one partition to the next.


def partitions(space: DistanceSpace) -> Integers:
    """A row for each partition, giving each item's cell. They depend on the space alone, and are kept."""
    return space.derived("partitions", lambda: _farthest_first(space))


def _farthest_first(space: DistanceSpace) -> Integers:
    """Add the item farthest from the centres so far (Gonzalez 1985). Each prefix covers at that distance.

    Ties are settled at random, since a file that lists its labelled items first must not make them centres.
    """
    size, random = len(space), np.random.default_rng(0)
    counts = np.unique(np.geomspace(1, size, 2 + int(math.log(size, GROWTH))).round().astype(np.intp))
    cells = np.zeros((len(counts), size), np.int32)
    gaps, nearest = np.full(size, np.inf), np.zeros(size, np.int32)
    for index, (start, stop) in enumerate(zip([0, *counts[:-1]], counts, strict=True)):
        for cell in range(start, stop):
            farthest = np.flatnonzero(gaps == gaps.max())
            centre = farthest[random.integers(len(farthest))]
            distances = space.matrix[centre]
            nearer = np.flatnonzero(distances < gaps)
            gaps[nearer], nearest[nearer] = distances[nearer], cell
            gaps[centre], nearest[centre] = -np.inf, cell
        cells[index] = nearest
    cells.flags.writeable = False
    return cells
