"""Reference values, found by brute force in exact fractions."""

from fractions import Fraction

import pytest

from widthwise import DistanceSpace, geometry
from widthwise.bounds.cube import rounded_weights, vertices_of_weight


@pytest.fixture(params=["metric", "non_metric", "asymmetric", "ties", "duplicates", "negative"])
def case(request, golden):
    return DistanceSpace(golden[request.param]["D"]), golden[request.param]["half_spaces"]


def test_levels(case):
    space, expected = case
    values, multiplicities = geometry.positive_set(space)
    assert (values.tolist(), multiplicities.tolist()) == (
        expected["positive_set"],
        expected["multiplicities"],
    )
    assert geometry.largest_width(space) == expected["scale"]
    assert geometry.level_sum(space) == pytest.approx(float(Fraction(expected["C"])), rel=1e-12)
    weights, vertices = rounded_weights(multiplicities, len(space))
    assert (weights.tolist(), vertices.tolist()) == (expected["R"], expected["lambda_R"])


def test_steps(case):
    space, expected = case
    assert geometry.kappa(space) == expected["kappa"]
    curve = geometry.pseudo_rank_curve(space)
    for step, width, rank in zip(expected["steps"], *curve, strict=True):
        assert width == step["threshold"]
        assert rank == geometry.pseudo_rank(space, width) == step["rho"]
        assert geometry.vc_dimension(space, width) == step["vc"]
        assert geometry.pseudo_rank_bound(space, width).values == step["rho_bound"]
        plain_count = sum(expected["multiplicities"][: step["levels_above"]])
        assert vertices_of_weight(plain_count, len(space)) == step["lambda_unrounded"]


def test_theorem_10(case):
    space, expected = case
    for row in expected["theorem10"]:
        width, delta = float(Fraction(row["gamma"]) * expected["scale"]), float(Fraction(row["delta"]))
        assert geometry.dimension_bound(space, width).values == pytest.approx(row["d"], rel=1e-12)
        epsilon, notes = geometry.epsilon_curve(space, width, row["m"], delta)
        assert (epsilon, notes) == (pytest.approx(row["epsilon"], rel=1e-12), ())
