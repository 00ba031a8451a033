"""Exact upper confidence limits, found by inverting a tail.

Levels are logarithms, because a union bound takes them far below the smallest double. SciPy's `logcdf`
underflows there, so tails are summed from log probabilities.
"""

import math
from bisect import bisect_left

import numpy as np
from scipy.special import gammaln

from widthwise._types import Array, Floats


def check_delta(delta: float) -> None:
    """Refuse a chance of failure that is not strictly between 0 and 1."""
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1 (0.05 is 95% confidence); got {delta}.")


def binomial_upper_limit(errors: int, size: int, log_level: float, *, replacement: bool = True) -> float:
    """The largest p with P(Binomial(size, p) <= errors) >= exp(log_level), rounded up.

    With `replacement=False` the limit holds for the finite population that the sample was drawn from.

    >>> round(binomial_upper_limit(0, 100, math.log(0.05)), 4)
    0.0295
    >>> round(binomial_upper_limit(100, 10_000, math.log(0.05) - 2000 * math.log(3)), 3)
    0.232
    """
    _check_counts(errors, size, log_level)
    if errors == size:
        return 1.0
    counts = np.arange(errors + 1.0)
    log_ways = _log_choose(size, counts)
    level = log_level - _round_off(size, log_level)
    low, high = 0.0, 1.0
    while high - low > 1e-13 * high:
        middle = (low + high) / 2
        log_odds = math.log(middle) - math.log1p(-middle)
        if _log_sum(log_ways + counts * log_odds) + size * math.log1p(-middle) >= level:
            low = middle
        else:
            high = middle
    # The hypergeometric tail is below the binomial one only from one count under the mean (Hoeffding 1956).
    return high if replacement else max(high, (errors + 1) / size)


def hypergeometric_upper_limit(errors: int, size: int, population: int, log_level: float) -> int:
    """The largest count E with P(Hypergeometric(population, E, size) <= errors) >= exp(log_level).

    >>> hypergeometric_upper_limit(0, 50, 100, math.log(0.05))
    4
    """
    _check_counts(errors, size, log_level)
    if size > population:
        raise ValueError(f"A sample of {size} cannot be drawn from a population of {population}.")
    level = log_level - _round_off(population, log_level)
    log_samples = float(_log_choose(population, np.array(size)))

    def is_ruled_out(wrong: int) -> bool:
        counts = np.arange(max(0, size - (population - wrong)), errors + 1)
        log_ways = _log_choose(wrong, counts) + _log_choose(population - wrong, size - counts)
        return _log_sum(log_ways) - log_samples < level

    possible = range(errors, population - size + errors + 1)
    return possible[bisect_left(possible, True, key=is_ruled_out) - 1]


def _check_counts(errors: int, size: int, log_level: float) -> None:
    if not 0 <= errors <= size:
        raise ValueError(f"errors must lie between 0 and the sample size; got {errors} of {size}.")
    if not log_level < 0:
        raise ValueError(f"log_level is the logarithm of a probability below 1; got {log_level}.")


def _round_off(size: int, log_level: float) -> float:
    """More than the error of a computed log tail. Lowering the level by it keeps a limit on the safe side."""
    return 4e-15 * (1 + size * math.log(size + 1) - log_level)


def _log_choose(total: int, chosen: Array) -> Floats:
    log_ways: Floats = gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)
    return log_ways


def _log_sum(log_terms: Floats) -> float:
    largest = float(log_terms.max())
    return largest + math.log(np.exp(log_terms - largest).sum())
