import math
from fractions import Fraction

import numpy as np
import pytest

from widthwise.bounds.sample_width import (
    covering_width_bound,
    covering_width_sample_size,
    log_margin_covering_number,
    margin_bound,
)


def test_each_formula_as_printed():
    expected = 0.3 + 4 / 500 * (7 + math.log(8 * 6 / (2 * 0.01)))
    assert margin_bound(500, 0.1, 7, 2, scale=6, delta=0.01) == pytest.approx(expected, rel=1e-14)
    assert log_margin_covering_number(5, 4, diameter=9) == pytest.approx(math.log(7**5), rel=1e-14)
    expected = 0.3 + 4 / 500 * (7 * math.log(81) + math.log(2400))
    assert covering_width_bound(500, 0.1, 7, 2, diameter=6, delta=0.01) == pytest.approx(expected, rel=1e-14)


def test_theorem_6_1_follows_from_the_other_two():
    widths = np.linspace(0.01, 5, 200)
    log_functions = log_margin_covering_number(9, widths / 12, diameter=5)
    derived = margin_bound(300, 0.2, log_functions, widths, scale=5)
    assert (derived < covering_width_bound(300, 0.2, 9, widths, diameter=5)).all()


def test_golden_epsilons(golden):
    papers = [case["sample_width"] for case in golden.values() if case["sample_width"]]
    rows = [(paper["diameter"], row) for paper in papers for row in paper["theorem61"]]
    assert rows
    for diameter, row in rows:
        width, delta = float(Fraction(row["gamma"])), float(Fraction(row["delta"]))
        epsilon = covering_width_bound(
            row["m"], 0, row["covering_number"], width, diameter=diameter, delta=delta
        )
        assert epsilon == pytest.approx(row["epsilon"], rel=1e-12)


def test_the_least_sample_sizes():
    sizes = covering_width_sample_size(0, [1, 2, 10, 100, 1000], [[1], [0.01]], diameter=1)
    assert sizes.tolist() == [[34, 47, 153, 1339, 13204], [71, 102, 355, 3200, 31643]]
    for share in (0.01, 0.2, 0.33):
        size = int(covering_width_sample_size(share, 20, 1, diameter=7, delta=0.1))
        bounds = [covering_width_bound(m, share, 20, 1, diameter=7, delta=0.1) for m in (size, size - 1)]
        assert bounds[0] < 1 <= bounds[1]
    assert covering_width_sample_size(1 / 3, 1, 1, diameter=1) == math.inf


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample_size": 0}, "sample size"),
        ({"margin_error": 1.5}, "share of the sample"),
        ({"covering_number": 0}, "at least 1"),
        ({"width": 0}, "above 0"),
        ({"width": 3}, "at most 2"),
        ({"width": math.nan}, "above 0"),
        ({"delta": 1}, "delta"),
    ],
)
def test_bad_arguments_are_refused(change, message):
    good = {"sample_size": 9, "margin_error": 0, "covering_number": 1, "width": 1, "diameter": 2}
    with pytest.raises(ValueError, match=message):
        covering_width_bound(**good | change)
