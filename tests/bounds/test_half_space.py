import math

import numpy as np
import pytest

from widthwise.bounds.half_space import growth_bound, half_space_epsilon, half_space_sample_size


@pytest.mark.parametrize(
    ("size", "floor", "capped"),
    [(100, 1.274, 4.842), (1000, 0.403, 1.953), (10_000, 0.127, 0.727), (100_000, 0.040, 0.260)],
)
def test_known_values_for_a_thousand_items(size, floor, capped):
    epsilons = half_space_epsilon(size, [0, math.log2(1000 * 999)], [1, 0.1], level_sum=0)
    assert epsilons == pytest.approx([floor, capped], abs=5e-4)


def test_the_formula_in_the_units_of_the_distances():
    expected = math.sqrt(32 / 500 * (3 * math.log(2 * math.e * 500 / 3) + math.log(8 * 3.5 / (0.25 * 0.01))))
    assert half_space_epsilon(500, 3, 10, level_sum=2.5, scale=40, delta=0.01) == pytest.approx(expected)


def test_a_dimension_past_twice_the_sample_is_capped():
    # Uncapped, these are 0.291 and the root of a negative number.
    epsilons = half_space_epsilon(1, math.log2(968), [0.82, 0.85], level_sum=1)
    assert np.array_equal(epsilons, half_space_epsilon(1, 2, [0.82, 0.85], level_sum=1))
    assert (epsilons > 1).all()
    assert (np.diff(half_space_epsilon(3, np.linspace(0, 50, 500), 1, level_sum=0)) >= 0).all()


def test_the_growth_bound_is_never_below_sauers():
    for size in range(1, 25):
        for dimension in range(90):
            assert growth_bound(size, dimension) >= sum(math.comb(size, k) for k in range(dimension + 1))


@pytest.mark.parametrize("epsilon", [0.001, 0.1, 1, 7])
def test_the_sample_size_is_the_least(epsilon):
    space = {"dimension": 9.5, "width": 2, "level_sum": 30, "scale": 7, "delta": 0.01}
    size = half_space_sample_size(epsilon, **space)
    assert half_space_epsilon(size, **space) <= epsilon < half_space_epsilon(size - 1, **space)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample_size": 0}, "sample size"),
        ({"dimension": -1}, "dimension at least 0"),
        ({"dimension": math.nan}, "dimension at least 0"),
        ({"width": 0}, "widths above 0"),
        ({"width": 1.5}, "at most the scale"),
        ({"level_sum": -1}, "sum of positive levels"),
        ({"delta": 0}, "delta"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(ValueError, match=message):
        half_space_epsilon(**{"sample_size": 9, "dimension": 1, "width": 1, "level_sum": 0} | change)


def test_an_epsilon_out_of_reach():
    with pytest.raises(ValueError, match="No sample"):
        half_space_sample_size(0, 1, 1, level_sum=0)
