"""Theorem 10 of the half-space paper, repaired, at the best width.

The theorem holds at all widths at once, so the best may be chosen after seeing the sample. Epsilon falls as
the width grows, and the margin error rises only at a margin: so the best is a margin or the largest width.
A margin equal to the width is no error, which is the limit of the theorem as the width is approached from
below, because d counts the levels at or above the width.

The class at each level is finite, so Hoeffding's inequality gives the same epsilon, with room to spare, for
a sample drawn without replacement.
"""

import math
from dataclasses import dataclass

import numpy as np

from widthwise._text import counted
from widthwise._types import Floats, Integers
from widthwise.bounds.half_space import half_space_epsilon, half_space_sample_size
from widthwise.certificates.certificate import (
    DRAWN_FROM_SPACE,
    FIXED_SPACE,
    NO_UNSEEN_CLASS,
    SPACE_ITEMS,
    Certificate,
)
from widthwise.certificates.methods import NotApplicableError
from widthwise.geometry.half_spaces.differences import largest_width
from widthwise.geometry.half_spaces.levels import cheap_positive_set
from widthwise.geometry.half_spaces.rank_bounds import affordable_level_sum, dimension_bound
from widthwise.space.distance_space import DistanceSpace

METHOD = "half-space-width"
# Without the positive set, d takes a pass over the distances for each width.
COUNTING_CELLS = 1 << 26
FEWEST_COUNTED_WIDTHS = 8


@dataclass(frozen=True, eq=False)
class HalfSpaceWidth:
    """At each of `widths`, how many of the `size` margins are below it, and d. `level_sum` is C."""

    widths: Floats
    errors: Integers
    dimensions: Floats
    size: int
    level_sum: float
    scale: float
    substitutions: tuple[str, ...]

    def certificate(self, delta: float) -> Certificate:
        shares = self.errors / self.size
        epsilons = half_space_epsilon(
            self.size, self.dimensions, self.widths, level_sum=self.level_sum, scale=self.scale, delta=delta
        )
        best = np.argmin(shares + epsilons)
        unclipped = float(shares[best] + epsilons[best])
        notes = [
            f"At the best width, {self.widths[best]:.6g}, epsilon is {epsilons[best]:.3g} and "
            f"{shares[best]:.1%} of the margins are smaller."
        ]
        if unclipped >= 1:
            notes.append(self._remedy(shares, delta))
        return Certificate(
            min(unclipped, 1.0),
            unclipped,
            float(delta),
            METHOD,
            float(shares[best]),
            self.size,
            SPACE_ITEMS,
            (DRAWN_FROM_SPACE, FIXED_SPACE, NO_UNSEEN_CLASS),
            (*notes, *self.substitutions),
            float(self.widths[best]),
        )

    def _remedy(self, shares: Floats, delta: float) -> str:
        if shares.min() == 1:
            return "No margin is positive, so no sample size would bring the bound below 1."
        needed = half_space_sample_size(
            1 - shares, self.dimensions, self.widths, level_sum=self.level_sum, scale=self.scale, delta=delta
        )
        return f"With margins like these, it would fall below 1 at a sample of {counted(needed, 'item')}."


def half_space_width(space: DistanceSpace, margins: Floats, n_jobs: int | None = -1) -> HalfSpaceWidth:
    """Closed setting: the evidence of a half-space of `space`, from its margins on the sample."""
    scale = largest_width(space)
    if not 0 < scale < math.inf:
        reason = "their differences overflow" if scale else "each item is equally far from all the items"
        raise NotApplicableError(
            f"The {METHOD!r} certificate measures widths against the largest, but these distances have none: "
            f"{reason}. Use the default method."
        )
    ordered = np.sort(np.asarray(margins, dtype=np.float64), axis=None)
    if not len(ordered) or not np.all(np.abs(ordered) <= scale):
        raise ValueError(
            f"Expected the margins of a half-space of this space: at least one, and none beyond {scale:g} in "
            f"size; got {ordered}."
        )
    widths = np.unique(np.append(ordered[ordered > 0], scale))
    dimensions, dimension_notes = _dimensions(space, widths, n_jobs)
    level_sum, sum_notes = affordable_level_sum(space, n_jobs)
    errors = np.searchsorted(ordered, widths)
    return HalfSpaceWidth(
        widths, errors, dimensions, len(ordered), level_sum, scale, dimension_notes + sum_notes
    )


def _dimensions(space: DistanceSpace, widths: Floats, n_jobs: int | None) -> tuple[Floats, tuple[str, ...]]:
    """d at each of the ascending widths, or where that is dear, d at a smaller one, which is no less."""
    affordable = max(FEWEST_COUNTED_WIDTHS, COUNTING_CELLS // len(space) ** 2)
    if len(widths) <= affordable or cheap_positive_set(space, n_jobs) is not None:
        return dimension_bound(space, widths, n_jobs=n_jobs)
    positions = np.arange(affordable) * (len(widths) - 1) // (affordable - 1)
    dimensions, notes = dimension_bound(space, widths[positions], n_jobs=n_jobs)
    spread = f"The entries were counted at {affordable:,} widths, each standing for those up to the next."
    return dimensions.repeat(np.diff(positions, append=len(widths))), (*notes, spread)
