import math

import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import count_columns, matrix_f, small_spaces, some_widths
from widthwise import DistanceSpace
from widthwise.bounds.cube import last_shell, rounded_weights, vertices_in_shells
from widthwise.geometry import (
    dimension_bound,
    extremal_matrix,
    extremal_rank_curve,
    matrix_rank_curve,
    nontrivial_widths,
    positive_set,
    rough_dimension_bound,
)


def test_the_papers_example():
    a1, a2, a3, a4, a5, a6 = levels = [9, 8, 7, 6, 5, 4]
    matrix = extremal_matrix(levels, [1, 1, 1, 1, 1, 3], 4)
    assert matrix.tolist() == [
        [-1, -1, -1, -1, a4, -1, -1, a6],
        [-1, -1, -1, a3, -1, -1, a6, -1],
        [-1, -1, a2, -1, -1, a5, -1, -1],
        [-1, a1, -1, -1, -1, a5, a6, a6],
    ]
    assert matrix_rank_curve(matrix).characteristic_points.tolist() == [a1, a1, a2, a3, a4, a5, a6, a6]


def test_theorem_6_and_the_curve_of_the_built_matrix():
    for space in small_spaces():
        matrix, extremal = matrix_f(space), extremal_matrix(*positive_set(space), len(space))
        curve = extremal_rank_curve(space)
        for width in some_widths(matrix):
            assert count_columns(matrix > width) <= count_columns(extremal > width) == curve.at(width)
        assert np.array_equal(curve.characteristic_points, matrix_rank_curve(extremal).characteristic_points)


def test_rounding_stops_at_the_whole_cube():
    assert extremal_rank_curve(DistanceSpace([[0, 2, 4], [2, 0, 5], [4, 5, 0]])).ranks[-1] == 2**3


def test_the_rough_bound_and_where_it_is_not_trivial():
    for space in small_spaces():
        size, (values, multiplicities) = len(space), positive_set(space)
        shells = [last_shell(weight, size) for weight in rounded_weights(multiplicities, size).weights]
        counts = np.array([sum(math.comb(size, j) for j in range(shell + 1)) for shell in shells])
        rough = rough_dimension_bound(space, values)
        assert rough == pytest.approx(np.minimum(np.log2(counts), 2 * math.log2(size)))
        assert (dimension_bound(space, values).values <= rough).all()
        low, high = nontrivial_widths(space)
        assert np.array_equal((low < values) & (values <= high), counts < size**2)


@pytest.mark.parametrize("size", [5, 6, 9])
def test_example_12(size):
    """Where no level repeats, each takes one column of F', and the first two shells are the range."""
    space = DistanceSpace(np.random.default_rng(size).random((size, size)))
    values, multiplicities = positive_set(space)
    assert (multiplicities == 1).all()
    weights, vertices = rounded_weights(multiplicities, size)
    for level in range(1, min(len(values), 2**size - 1) + 1):
        shell = last_shell(weights[level - 1], size)
        assert vertices[level - 1] == level
        assert vertices_in_shells(shell - 1, size) < level <= vertices_in_shells(shell, size)
    assert nontrivial_widths(space) == (values[math.comb(size, 2) + size], values[0])


@pytest.mark.parametrize("values", [[1, 2], [2, 0], [3, 2, 1]])
def test_levels_must_descend_and_match(values):
    with pytest.raises(ValueError, match="positive and descend"):
        extremal_matrix(values, [1, 1], 3)
