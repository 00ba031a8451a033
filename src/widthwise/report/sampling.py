"""Which items stand for the rest, where all of them would cost too much."""

import math

import numpy as np

from widthwise._types import Floats, Integers
from widthwise.space.blocks import Distances
from widthwise.space.distance_space import DistanceSpace

FEWEST_ITEMS = 50
PAIR_ITEMS = 2000


def some_of(positions: Integers, most: int) -> Integers:
    """All of `positions`, or `most` of them: at random, but the same on every run."""
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))


def affordable_pairs(distances: Distances) -> int:
    """How many distances take about a second at most. A cost of 1 is a floor, and most are well below it."""
    return 1 << 23 if distances.cost == 1 else (1 << 21) // distances.cost


def affordable_items(distances: Distances, most: int, effort: int = 1) -> int:
    """How many items have no more distances among them than `effort` times the affordable."""
    return min(most, max(FEWEST_ITEMS, math.isqrt(effort * affordable_pairs(distances))))


def part_of(space: DistanceSpace, most: int) -> DistanceSpace:
    """`space`, or the space of `most` of its items."""
    if most < 2:
        raise ValueError(f"max_items must be at least 2; got {most!r}.")
    if len(space) <= most:
        return space
    chosen = some_of(np.arange(len(space)), most)
    return DistanceSpace(space.distances.select(chosen, chosen).dense(), space.index[chosen])


def pair_distances(space: DistanceSpace) -> Floats:
    """The distances between distinct items, both ways, among `PAIR_ITEMS` of them at most."""
    chosen = some_of(np.arange(len(space)), PAIR_ITEMS)
    matrix = space.distances.select(chosen, chosen).dense()
    return matrix[~np.eye(len(chosen), dtype=np.bool_)].astype(np.float64)
