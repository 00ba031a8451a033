"""Theorem 6.1 of the sample-width paper, at the best width.

The theorem holds at all widths at once, and any true cover is at least as large as the covering number, so
both may be chosen after seeing the sample. Epsilon falls as the width grows, and the margin error rises only
past a margin: so the best width is a margin or the diameter, and it is the same for every delta.

The theorem also follows from a Chernoff bound over the cells of a cover, since each is narrower than the
width. That proof covers duplicates, a constant labelling, and a sample drawn without replacement.
"""

from dataclasses import dataclass

import numpy as np

from widthwise._text import counted
from widthwise._types import Floats, Integers
from widthwise.bounds.sample_width import covering_width_bound, covering_width_sample_size
from widthwise.certificates.certificate import (
    DRAWN_FROM_SPACE,
    FIXED_SPACE,
    NO_UNSEEN_CLASS,
    SPACE_ITEMS,
    Certificate,
)
from widthwise.certificates.methods import NotApplicableError
from widthwise.geometry.covers import cover, covering_numbers
from widthwise.geometry.labelled import LabelledSample
from widthwise.geometry.widths import margins_of, spread_distances
from widthwise.space.audit import SAMPLED_ITEMS, Triangles
from widthwise.space.distance_space import DistanceSpace

METHOD = "covering-width"
RADII_IN_A_WIDTH = 12
# The audit forgives round-off, which can stretch a cell. It must still be narrower than the width.
TOLERANCES_IN_A_WIDTH = 5
LADDER_CELLS = 1 << 28  # A small space affords a cover at more radii.
FEWEST_RADII, MOST_RADII = 15, 127


@dataclass(frozen=True, eq=False)
class CoveringWidth:
    """At two `widths`, how many of the `size` margins are smaller, and the size of a cover at a twelfth.

    The first gives the least bound, and the second would need the smallest sample to give one below 1.
    """

    widths: Floats
    errors: Integers
    cover_sizes: Integers
    size: int
    diameter: float

    def certificate(self, delta: float) -> Certificate:
        shares = self.errors / self.size
        terms = shares, self.cover_sizes, self.widths
        unclipped = float(covering_width_bound(self.size, *terms, diameter=self.diameter, delta=delta)[0])
        notes = [
            f"At the best width, {self.widths[0]:.6g}, {shares[0]:.1%} of the margins are smaller, and a "
            f"cover at a twelfth of it has {counted(self.cover_sizes[0], 'centre')}."
        ]
        if unclipped >= 1:
            needed = covering_width_sample_size(*terms, diameter=self.diameter, delta=delta).min()
            notes.append(
                f"With margins like these, it would fall below 1 at a sample of {int(needed):,} items."
                if np.isfinite(needed)
                else "A third of the margins or more are not positive, so no sample would bring it below 1."
            )
        return Certificate(
            min(unclipped, 1.0),
            unclipped,
            float(delta),
            METHOD,
            float(shares[0]),
            self.size,
            SPACE_ITEMS,
            (DRAWN_FROM_SPACE, FIXED_SPACE, NO_UNSEEN_CLASS),
            tuple(notes),
            float(self.widths[0]),
        )


def covering_width(space: DistanceSpace, sample: LabelledSample, n_jobs: int | None = -1) -> CoveringWidth:
    """Find the best width with greedy covers at a ladder of radii, and then cover the space well there."""
    _require_conditions(space, sample.class_count, n_jobs)
    margins, diameter = np.sort(margins_of(space, sample, n_jobs)), space.diameter
    narrowest = TOLERANCES_IN_A_WIDTH * space.audit("none").tolerance
    widths = np.unique(np.append(margins[margins > narrowest], diameter))
    errors = np.searchsorted(margins, widths)
    radii, ladder_sizes = space.derived("greedy ladder", lambda: _greedy_ladder(space, n_jobs))
    sizes = ladder_sizes[np.searchsorted(radii, widths / RADII_IN_A_WIDTH, side="right") - 1]

    terms = errors / len(margins), sizes, widths
    best = covering_width_bound(len(margins), *terms, diameter=diameter).argmin()
    radius = float(widths[best] / RADII_IN_A_WIDTH)
    refined = space.derived(("cover size", radius), lambda: len(cover(space, radius, n_jobs=n_jobs)))
    sizes[best] = min(sizes[best], refined)
    chosen = [best, covering_width_sample_size(*terms, diameter=diameter).argmin()]
    return CoveringWidth(widths[chosen], errors[chosen], sizes[chosen], len(margins), diameter)


def _require_conditions(space: DistanceSpace, class_count: int, n_jobs: int | None) -> None:
    """The cheapest refusal comes first, since the check of every triangle takes N^3 steps."""
    if class_count > 2:
        raise NotApplicableError(
            f"The {METHOD!r} certificate needs two classes, but there are {class_count}. Use 'cells', which "
            "takes any number."
        )
    failure = space.audit("none", n_jobs=n_jobs).failure("symmetry", "diagonal", "sign")
    stages: tuple[Triangles, ...] = ("sample", "all") if len(space) > SAMPLED_ITEMS else ("all",)
    for triangles in stages:
        if not failure and (audit := space.audit(triangles, n_jobs=n_jobs)).triangle.holds is False:
            failure = audit.failure()
    if failure:
        raise NotApplicableError(
            f"The {METHOD!r} certificate needs a pseudo-metric, but {failure}. Use 'cells', which takes any "
            "distances, or work in space.closure()."
        )
    if space.diameter == 0:
        raise NotApplicableError(
            f"The {METHOD!r} certificate needs a width, but every distance is zero. Use 'cells'."
        )


def _greedy_ladder(space: DistanceSpace, n_jobs: int | None) -> tuple[Floats, Integers]:
    """Ascending radii from zero to a twelfth of the diameter, and the size of a cover at each."""
    count = min(max(LADDER_CELLS // len(space) ** 2, FEWEST_RADII), MOST_RADII)
    radii = spread_distances(space.matrix, np.arange(len(space)), space.diameter / RADII_IN_A_WIDTH, count)
    numbers = covering_numbers(space, [0.0, *radii], "greedy", n_jobs=n_jobs)
    return numbers.radii, numbers.sizes
