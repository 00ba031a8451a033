"""The formulas of the half-space paper's Theorem 10. Dimensions and widths may be arrays."""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from widthwise._types import Floats
from widthwise.bounds.tails import check_delta

_LARGEST_SAMPLE = 2**62


def growth_bound(sample_size: int, dimension: ArrayLike) -> Floats:
    """(3.10): a class of this VC dimension cuts at most (em / d)^d subsets from m items.

    The formula falls again past d = m, where it is false, so d is capped at m.

    >>> float(growth_bound(10, 1).round(2))
    27.18
    """
    bound: Floats = np.exp(_log_growth(sample_size, dimension))
    return bound


def half_space_epsilon(
    sample_size: int,
    dimension: ArrayLike,
    width: ArrayLike,
    *,
    level_sum: float,
    scale: float = 1.0,
    delta: float = 0.05,
) -> Floats:
    """(5.3): what Theorem 10 adds to the share of margins at most `width`. It is not clipped at 1.

    `dimension` is d(width), `level_sum` is C, and `scale` is the largest entry of F, in the units of `width`.
    Any upper bound may stand for d or C.

    >>> float(half_space_epsilon(1000, 0, 1, level_sum=0).round(3))
    0.403
    """
    check_delta(delta)
    widths = np.asarray(width, dtype=np.float64)
    if not sample_size >= 1:
        raise ValueError(f"The sample size must be at least 1; got {sample_size}.")
    if not 0 <= level_sum < math.inf:
        raise ValueError(f"C is a sum of positive levels, so finite and at least 0; got {level_sum}.")
    if not (scale < math.inf and np.all((widths > 0) & (widths <= scale))):
        raise ValueError(
            f"Theorem 10 holds for widths above 0 and at most the scale, {scale:g}; got {widths}."
        )
    log_union = math.log(8 * (level_sum + 1)) - math.log(delta) + (math.log(scale) - np.log(widths))
    epsilon: Floats = np.sqrt(32 / sample_size * (_log_growth(2 * int(sample_size), dimension) + log_union))
    return epsilon


def half_space_sample_size(
    epsilon: ArrayLike,
    dimension: ArrayLike,
    width: ArrayLike,
    *,
    level_sum: float,
    scale: float = 1.0,
    delta: float = 0.05,
) -> int:
    """The least sample size at which `half_space_epsilon` is at most `epsilon`; for arrays, at some width.

    >>> half_space_sample_size(1, 0, 1, level_sum=0)
    163
    """

    def is_enough(size: int) -> bool:
        reached = half_space_epsilon(size, dimension, width, level_sum=level_sum, scale=scale, delta=delta)
        return bool(np.any(reached <= np.asarray(epsilon)))

    if not is_enough(_LARGEST_SAMPLE):
        raise ValueError(f"No sample of up to 2**62 items brings epsilon down to {epsilon!s}.")
    return bisect_left(range(_LARGEST_SAMPLE), True, lo=1, key=is_enough)


def _log_growth(sample_size: int, dimension: ArrayLike) -> Floats:
    dimensions = np.asarray(dimension, dtype=np.float64)
    if not (sample_size >= 1 and np.all(dimensions >= 0)):
        raise ValueError(
            f"The sample size must be at least 1 and the dimension at least 0; got {sample_size} and "
            f"{dimensions}."
        )
    capped = np.minimum(dimensions, float(sample_size))
    log_growth: Floats = capped * (1 + math.log(sample_size)) - xlogy(capped, capped)
    return log_growth
