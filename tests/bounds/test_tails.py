import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from widthwise.bounds import binomial_upper_limit, hypergeometric_upper_limit


def binomial_tail(errors, size, rate):
    rate = Fraction(rate)
    return sum(math.comb(size, k) * rate**k * (1 - rate) ** (size - k) for k in range(errors + 1))


def hypergeometric_tail(errors, size, population, wrong):
    ways = sum(math.comb(wrong, k) * math.comb(population - wrong, size - k) for k in range(errors + 1))
    return Fraction(ways, math.comb(population, size))


@pytest.mark.parametrize("level", [Fraction(9, 10), Fraction(1, 20), Fraction(1, 10**9), Fraction(1, 3**700)])
def test_binomial_limit_is_the_upper_bracket_in_exact_arithmetic(level):
    log_level = math.log(level.numerator) - math.log(level.denominator)
    for errors, size in [(0, 1), (0, 900), (3, 10), (9, 10), (40, 400)]:
        limit = binomial_upper_limit(errors, size, log_level)
        assert binomial_tail(errors, size, limit) <= level <= binomial_tail(errors, size, limit * (1 - 1e-9))


def test_binomial_limit_is_clopper_pearson_on_large_samples():
    limit = binomial_upper_limit(30_000, 10**6, math.log(0.01))
    assert 0 <= limit - stats.beta.ppf(0.99, 30_001, 970_000) < 1e-10


@pytest.mark.parametrize("delta", [0.01, 0.3, 0.9])
def test_limit_without_replacement_covers_every_small_population(delta):
    for size in range(1, 9):
        limits = [binomial_upper_limit(e, size, math.log(delta), replacement=False) for e in range(size + 1)]
        assert limits[-2:] == [1, 1]
        for population in range(size, 25):
            for wrong in range(population + 1):
                too_low = sum(limit < wrong / population for limit in limits)
                assert hypergeometric_tail(too_low - 1, size, population, wrong) <= delta


def test_hypergeometric_limit_matches_exact_arithmetic():
    random = np.random.default_rng(0)
    for _ in range(200):
        population = int(random.integers(1, 60))
        size = int(random.integers(1, population + 1))
        errors, level = int(random.integers(size + 1)), Fraction(1, int(random.choice([2, 20, 10**6])))
        allowed = [
            w for w in range(population + 1) if hypergeometric_tail(errors, size, population, w) >= level
        ]
        assert hypergeometric_upper_limit(errors, size, population, math.log(level)) == max(allowed)


@pytest.mark.parametrize("arguments", [(-1, 5, -1), (6, 5, -1), (0, 5, 0.05), (0, 5, math.nan)])
def test_impossible_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match=r"errors must|log_level"):
        binomial_upper_limit(*arguments)
