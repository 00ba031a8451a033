"""A certificate for any labelling of a closed space, even one trained on the sample.

Mark each cell of a fixed partition with its class under the labelling, or as mixed, and count a sample item
as lost unless its cell has its class. That loss is never below the labelling's own, and it depends on the
marks alone. With s of J cells mixed there are C(J, s) K^(J - s) ways to mark them, so delta is divided among
the partitions, then the J + 1 values of s, then those ways. No property of the distance is needed.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from widthwise._text import counted
from widthwise._types import Floats, Integers
from widthwise.bounds.tails import binomial_upper_limit, check_delta
from widthwise.certificates.certificate import (
    DRAWN_FROM_SPACE,
    FIXED_SPACE,
    NO_UNSEEN_CLASS,
    SPACE_ITEMS,
    Certificate,
)
from widthwise.geometry.labelled import LabelledSample
from widthwise.geometry.partitions import partitions
from widthwise.space.distance_space import DistanceSpace

METHOD = "cells"


@dataclass(frozen=True, eq=False)
class Cells:
    """For each partition: its number of `cells`, how many are `mixed`, and how many of `size` are `lost`."""

    cells: Integers
    mixed: Integers
    lost: Integers
    size: int
    class_count: int

    def certificate(self, delta: float) -> Certificate:
        check_delta(delta)
        log_levels = math.log(delta) - self._log_choices()
        shares = self.lost / self.size
        bound, best = 1.0, int(shares.argmin())
        for index in range(len(shares)):
            # No limit is below its share, or below the limit for no loss.
            if max(shares[index], -math.expm1(log_levels[index] / self.size)) < bound:
                limit = binomial_upper_limit(
                    int(self.lost[index]), self.size, float(log_levels[index]), replacement=False
                )
                bound, best = min((bound, best), (limit, index))
        notes = [
            f"The best of {counted(len(shares), 'partition')} has {counted(self.cells[best], 'cell')}, "
            f"{self.mixed[best]:,} of them mixed, and {shares[best]:.1%} of the sample is in a cell that is "
            "mixed or of the wrong class."
        ]
        if bound >= 1:
            notes.append(_remedy(shares, log_levels))
        assumptions = (DRAWN_FROM_SPACE, FIXED_SPACE, NO_UNSEEN_CLASS)
        share = float(shares[best])
        return Certificate(
            bound, bound, float(delta), METHOD, share, self.size, SPACE_ITEMS, assumptions, tuple(notes)
        )

    def _log_choices(self) -> Floats:
        pure = self.cells - self.mixed
        log_ways = gammaln(self.cells + 1) - gammaln(self.mixed + 1) - gammaln(pure + 1)
        log_choices: Floats = (
            math.log(len(self.cells)) + np.log(self.cells + 1) + log_ways + pure * math.log(self.class_count)
        )
        return log_choices


def cells(space: DistanceSpace, sample: LabelledSample) -> Cells:
    """Mark the cells of each of the space's partitions, and count the sample's losses."""
    wrong = sample.labelling[sample.members] != sample.labels
    counts = []
    for cell_of in partitions(space):
        some_class = np.empty(cell_of.max() + 1, sample.labelling.dtype)
        some_class[cell_of] = sample.labelling
        is_mixed = np.zeros(len(some_class), np.bool_)
        is_mixed[cell_of[sample.labelling != some_class[cell_of]]] = True
        lost = wrong | is_mixed[cell_of[sample.members]]
        counts.append((len(is_mixed), np.count_nonzero(is_mixed), np.count_nonzero(lost)))
    cell_counts, mixed, losses = np.array(counts).T.copy()
    return Cells(cell_counts, mixed, losses, len(sample.members), max(2, int(sample.class_count)))


def _remedy(shares: Floats, log_levels: Floats) -> str:
    """A sample size that is enough by Hoeffding's inequality, which the exact limit never exceeds."""
    hopeful = shares < 1
    if not hopeful.any():
        return "The labelling is wrong on the whole sample, so no sample size would bring the bound below 1."
    needed = 1 + int(np.min(-log_levels[hopeful] / (2 * (1 - shares[hopeful]) ** 2)))
    return f"With losses like these, a sample of {counted(needed, 'item')} would bring it below 1."
