"""The width from which a model's answers are certified to be right often enough."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from widthwise._text import percent_at_most
from widthwise._types import Floats, Mask
from widthwise.bounds.tails import binomial_upper_limit, check_delta
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.counts import ErrorCount

FINEST_STEPS = 32  # Past this many errors, the counts that get a threshold grow geometrically.
# A threshold is short, so that the one printed is the one certified, and rounded down to keep its ties.
_SHORT = Context(prec=4, rounding=ROUND_FLOOR)


class SureWidth(NamedTuple):
    """Answers at `width` or above are certified together. `share` of the held-out items reach it."""

    width: float
    share: float
    certificate: Certificate

    def __str__(self) -> str:
        certificate = self.certificate
        return (
            f"On {certificate.population} ({math.floor(round(self.share * 100, 9))}% of those held out), the "
            f"error is at most {percent_at_most(certificate.bound)}, with {certificate.confidence} "
            f"confidence, provided that {certificate.assumptions[0]}."
        )


def check_target(target_error: float) -> None:
    if not 0 < target_error < 1:
        raise ValueError(
            f"The target error must lie strictly between 0 and 1 (0.02 is 2%); got {target_error}."
        )


def plan_tests(deciles: Floats, size: int, target_error: float, delta: float) -> tuple[Floats, Floats]:
    """Thresholds, widest first, and each one's part of delta. Of the held-out items, only `size` is used.

    A test forgives k errors once enough items reach its threshold, and until it forgives k + 1, more items
    only add risk. So there is a threshold for each k, placed by the `deciles` of the widths, and the last is
    zero. The early ones get most of delta, since what they pass on serves the later ones too.
    """
    shares, parts, errors = [], [], 0
    while (needed := _fewest_to_forgive(errors, size, target_error, delta / 2)) < size:
        share = needed / size
        shares.append(share + math.sqrt(share * (1 - share) / size))  # The count that reaches it is random.
        step = 1 + errors // FINEST_STEPS
        parts.append(step / (errors + 1))
        errors += step
    reaching = np.array([*shares, 1.0])
    exact = np.where(reaching < 1, np.interp(1 - reaching, np.linspace(0, 1, len(deciles)), deciles), 0)
    short = [float(_SHORT.create_decimal(str(width))) for width in exact]
    widths, merged = np.unique(short, return_inverse=True)
    weights = np.bincount(merged, [*parts, max(1 / (errors + 1), 1 / FINEST_STEPS)])
    return widths[::-1], weights[::-1] / weights.sum()


def _fewest_to_forgive(errors: int, size: int, target_error: float, level: float) -> int:
    """The least number of items among which a test at `level` passes with so many errors, up to `size`."""
    return bisect_left(
        range(size), True, lo=errors + 1, key=lambda items: bdtr(errors, items, target_error) <= level
    )


@dataclass(frozen=True)
class SureEvidence:
    """Each held-out item's width and whether it is wrong, and the `deciles` expected without seeing them."""

    holdout: ErrorCount
    widths: Floats
    wrong: Mask
    deciles: Floats

    def sure_width(self, target_error: float, delta: float) -> SureWidth | None:
        """The least threshold that passes its test.

        Each has its part of delta, and one that passes hands all it has to the next. That is the fallback
        procedure (Wiens 2003): the chance that any test passes falsely is at most delta.
        """
        check_delta(delta)
        check_target(target_error)
        least, handed_on = None, 0.0
        for width, part in zip(*plan_tests(self.deciles, len(self.widths), target_error, delta), strict=True):
            accepted, held = self.wrong[self.widths >= width], min(handed_on + part, 1.0)
            log_level = math.log(delta) + math.log(held)
            limit = binomial_upper_limit(
                int(accepted.sum()), len(accepted), log_level, replacement=self.holdout.replacement
            )
            least, handed_on = (float(width), held) if limit <= target_error else (least, 0.0)
        if least is None:
            return None
        accepted = self.wrong[self.widths >= least]
        certificate = Certificate(
            bound=float(target_error),
            unclipped=float(target_error),
            delta=float(delta),
            method="holdout",
            sample_error=float(accepted.mean()),
            sample_size=len(accepted),
            population=f"{self.holdout.population} with width {least:g} or more",
            assumptions=self.holdout.assumptions,
            notes=("It covers those items together, not each one.",),
            width=least,
        )
        return SureWidth(least, len(accepted) / len(self.widths), certificate)
