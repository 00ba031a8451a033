"""The width from which a model's answers are certified to be right often enough."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from widthwise._text import percent_at_most
from widthwise._types import Floats, Mask
from widthwise.bounds.tails import binomial_upper_limit, check_delta
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.counts import ErrorCount

CANDIDATES = 32


class SureWidth(NamedTuple):
    """Answers at `width` or above are certified together. `share` of the held-out items reach it."""

    width: float
    share: float
    certificate: Certificate

    def __str__(self) -> str:
        return (
            f"On the {math.floor(self.share * 100)}% of items with width {self.width:g} or more, the error "
            f"is at most {percent_at_most(self.certificate.bound)}, with {self.certificate.confidence} "
            "confidence."
        )


def check_target(target_error: float) -> None:
    if not 0 < target_error < 1:
        raise ValueError(
            f"The target error must lie strictly between 0 and 1 (0.02 is 2%); got {target_error}."
        )


def candidate_widths(fitted_widths: Floats) -> Floats:
    """Thresholds to try, widest first, from the items that the model was fitted on.

    They are spaced evenly, not by rank, since a model is surer of those items than of new ones. They are
    short numbers, so that the one printed is the one certified.
    """
    evenly = np.linspace(0, np.quantile(fitted_widths, 0.9), CANDIDATES)
    return np.unique([float(f"{width:.3g}") for width in evenly])[::-1].copy()


@dataclass(frozen=True)
class SureEvidence:
    """The width of each held-out item and whether it is wrong, and thresholds fixed without them."""

    holdout: ErrorCount
    widths: Floats
    wrong: Mask
    candidates: Floats

    def sure_width(self, target_error: float, delta: float) -> SureWidth | None:
        """The least candidate that passes its test.

        Each candidate has an equal part of delta, and one that passes hands all it has to the next. That is
        the fallback procedure (Wiens 2003): the chance that any test passes falsely is at most delta.
        """
        check_delta(delta)
        check_target(target_error)
        least, parts = None, 1
        for width in self.candidates:
            accepted = self.wrong[self.widths >= width]
            log_level = math.log(delta * parts / len(self.candidates))
            limit = binomial_upper_limit(
                int(accepted.sum()), len(accepted), log_level, replacement=self.holdout.replacement
            )
            least, parts = (float(width), parts + 1) if limit <= target_error else (least, 1)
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
