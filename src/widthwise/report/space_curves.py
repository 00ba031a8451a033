"""What the plots of a space show, each from as many of its items as it can afford."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from typing import Self

import numpy as np

from widthwise._types import Array, Floats, Integers
from widthwise.geometry import (
    CoveringNumbers,
    DensityBounds,
    covering_numbers,
    density_bounds,
    largest_width,
    pseudo_rank,
    pseudo_rank_bound,
)
from widthwise.report.sampling import pair_distances, part_of
from widthwise.space.distance_space import DistanceSpace

COVER_ITEMS = 5000
RADII = 12
RANK_ITEMS = 100
RANK_WIDTHS = 101
LARGEST_DRAWN = 1e300  # Matplotlib's own arithmetic overflows a little above this.


class NothingToPlotError(ValueError):
    """The space has no such curve. The message is a sentence for the page."""


def require_drawable(space: DistanceSpace) -> None:
    if not isinstance(space, DistanceSpace):
        raise TypeError(f"Expected a DistanceSpace; got {type(space).__name__}. Pass DistanceSpace(matrix).")
    if len(space) < 2:
        raise NothingToPlotError("There is only one item.")
    if np.abs(space.row_ends).max() > LARGEST_DRAWN:
        raise NothingToPlotError(f"A distance is beyond {LARGEST_DRAWN:g}, which is too large to draw.")


@dataclass(frozen=True, eq=False)
class CoverCurve:
    """Covers of a space of `items` items, and at each radius its density bounds, if they apply there."""

    items: int
    numbers: CoveringNumbers
    densities: dict[float, DensityBounds]

    @classmethod
    def of(cls, space: DistanceSpace, radii: Iterable[float] | None, most: int) -> Self:
        require_drawable(space)
        part = part_of(space, most)
        numbers = covering_numbers(part, telling_radii(part) if radii is None else sorted(radii))
        if not numbers.covers:
            raise ValueError("radii must hold at least one radius.")
        densities = {}
        for radius in numbers.radii.tolist():
            with suppress(ValueError):  # They need symmetry, and each item in its own ball.
                densities[radius] = density_bounds(part, radius)
        return cls(len(part), numbers, densities)


def telling_radii(space: DistanceSpace) -> list[float]:
    """Short numbers, from where most balls hold one item to where one ball holds them all."""
    least, enough = float(space.row_ends[0].max()), float(space.matrix.max(axis=0).min())
    shares = np.geomspace(0.3 / len(space), 0.5, RADII - 2)
    quantiles = np.quantile(pair_distances(space), shares, method="inverted_cdf").clip(least, enough)
    radii = {*quantiles.tolist(), (quantiles[-1] + enough) / 2, enough}
    for digits in range(3, 18):
        # Rounding up keeps each at or above the least radius that has a cover.
        upward = Context(digits, ROUND_CEILING)
        short = {float(upward.create_decimal(repr(float(radius)))) for radius in radii}
        if len(short) >= math.ceil(0.75 * len(radii)):
            break
    return sorted(short)


@dataclass(frozen=True, eq=False)
class RankAndBound:
    """The pseudo-rank of a space of `items` items at each of `widths`, and Theorem 6's bound on it."""

    items: int
    widths: Floats
    ranks: Integers
    bounds: Array

    @classmethod
    def of(cls, space: DistanceSpace, most: int) -> Self:
        require_drawable(space)
        part = part_of(space, most)
        if not (scale := largest_width(part)):
            raise NothingToPlotError("Each item is equally far from all the items, so no pair splits them.")
        widths = np.linspace(0, scale, RANK_WIDTHS)
        ranks = np.array([pseudo_rank(part, width) for width in widths])
        return cls(len(part), widths, ranks, pseudo_rank_bound(part, widths).values)
