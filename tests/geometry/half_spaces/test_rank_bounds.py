from itertools import combinations

import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import (
    count_columns,
    levels_of,
    matrix_f,
    small_spaces,
    some_widths,
    space_of,
)
from widthwise import DistanceSpace
from widthwise.bounds.cube import round_weight, vertices_of_weight
from widthwise.bounds.half_space import growth_bound, half_space_epsilon
from widthwise.geometry import (
    dimension_bound,
    epsilon_curve,
    level_sum_bound,
    pseudo_rank_bound,
    vc_dimension,
)
from widthwise.geometry.half_spaces import levels
from widthwise.geometry.half_spaces.rank_bounds import BOUND_ON_C, PLAIN_COUNT


@pytest.fixture
def nothing_is_cheap(monkeypatch):
    monkeypatch.setattr(levels, "MOST_TO_TALLY", -1)


def capped_rank(weight, size):
    return min(vertices_of_weight(weight, size) + 1, size * (size - 1))


def test_the_papers_own_bound_where_the_levels_are_cheap():
    for space in small_spaces():
        matrix, size = matrix_f(space), len(space)
        (values, counts), widths = levels_of(matrix), some_widths(matrix)
        weights = [0]
        for count in counts:
            weights.append(round_weight(weights[-1] + count, size))
        ranks, notes = pseudo_rank_bound(space, widths)
        assert ranks.tolist() == [capped_rank(weights[(values > width).sum()], size) for width in widths]
        assert notes == ()
        at_or_above = [capped_rank(weights[(values >= width).sum()], size) for width in widths]
        assert np.array_equal(dimension_bound(space, widths).values, np.log2(at_or_above))


@pytest.mark.usefixtures("nothing_is_cheap")
@pytest.mark.parametrize("in_blocks", [False, True])
def test_the_plain_count_elsewhere_still_bounds_the_rank(in_blocks, monkeypatch):
    if in_blocks:
        monkeypatch.setattr("widthwise.space.blocks.row_blocks", lambda *_: [slice(0, 19), slice(19, 30)])
    for space in small_spaces(sizes=[30] if in_blocks else [2, 3, 4, 9, 30]):
        matrix = matrix_f(space)
        widths = some_widths(matrix, 20)
        ranks, notes = pseudo_rank_bound(space, widths, n_jobs=1)
        assert ranks.tolist() == [capped_rank((matrix > width).sum(), len(space)) for width in widths]
        assert all(rank >= count_columns(matrix > width) for rank, width in zip(ranks, widths, strict=True))
        assert notes == (PLAIN_COUNT,)


def test_the_top_level_counts():
    space = DistanceSpace([[0, 1], [1, 0]])
    assert dimension_bound(space, [0.5, 1, 1.5]).values.tolist() == [1, 1, 0]


def test_lemma_8_and_the_growth_bound():
    for space in small_spaces(sizes=[3, 6]):
        matrix = matrix_f(space)
        for width in some_widths(matrix, 3):
            dimension = vc_dimension(space, width)
            assert dimension <= np.log2(pseudo_rank_bound(space, width).values)
            for size in range(1, len(space) + 1):
                samples = combinations(range(len(space)), size)
                growth = max(count_columns(matrix[list(rows)] > width) for rows in samples)
                assert growth <= growth_bound(size, dimension)


def test_a_large_space_says_what_stood_in():
    space = space_of("points", 300)
    widths = np.array([[0.1], [0.9]]) * space.diameter
    epsilons, notes = epsilon_curve(space, widths, 1000, 0.01)
    dimensions = dimension_bound(space, widths).values
    assert dimensions[0, 0] == np.log2(300 * 299) > dimensions[1, 0]
    constants = {"level_sum": level_sum_bound(space), "scale": space.diameter, "delta": 0.01}
    assert np.array_equal(epsilons, half_space_epsilon(1000, dimensions, widths, **constants))
    assert notes == (PLAIN_COUNT, BOUND_ON_C)
