import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import count_columns, levels_of, matrix_f, small_spaces, space_of
from widthwise._memory import TooLargeError
from widthwise.geometry import (
    characteristic_points,
    matrix_rank_curve,
    pseudo_rank_curve,
)
from widthwise.geometry.half_spaces import rank_curve


def test_the_papers_matrix_whose_rank_falls_from_four_to_two():
    alpha, beta = 5, 2
    curve = matrix_rank_curve(
        [[alpha, alpha, -1, -1], [-1, beta, -1, -1], [-1, -1, alpha, alpha], [-1, -1, -1, beta]]
    )
    assert curve.at([0, beta - 1e-9, beta, alpha - 1e-9, alpha, 99]).tolist() == [4, 4, 2, 2, 1, 1]
    assert curve.characteristic_points.tolist() == [alpha, alpha, beta, beta]


def test_every_step_and_characteristic_point():
    for space in small_spaces():
        matrix = matrix_f(space)
        widths = [*levels_of(matrix)[0], 0]
        ranks = [count_columns(matrix > width) for width in widths]
        for curve in pseudo_rank_curve(space), matrix_rank_curve(matrix):
            assert (curve.widths.tolist(), curve.ranks.tolist()) == (widths, ranks)
        # The rank at a step holds up to the level before it, and the top level's up to itself.
        steps = list(zip([widths[0], *widths[:-1]], ranks, strict=True))
        points = [max(end for end, rank in steps if rank >= least) for least in range(1, max(ranks) + 1)]
        assert characteristic_points(space).tolist() == points


def test_few_levels_need_no_room_for_the_matrix(monkeypatch):
    monkeypatch.setattr(rank_curve, "MOST_ENTRIES", 0)
    space = space_of("grid", 30)
    widths, ranks = pseudo_rank_curve(space)
    assert ranks.tolist() == [count_columns(matrix_f(space) > width) for width in widths]


def test_refusals():
    with pytest.raises(TooLargeError, match=r"needs 4\.0 GB.*Call pseudo_rank"):
        characteristic_points(space_of("points", 500))
    for matrix in [1, 2], [[np.nan]], [[]]:
        with pytest.raises(ValueError, match="finite matrix"):
            matrix_rank_curve(matrix)
