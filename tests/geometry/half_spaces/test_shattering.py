import json
import pickle

import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import (
    count_columns,
    first_largest_shattered,
    matrix_f,
    small_spaces,
    some_widths,
    space_of,
)
from widthwise import DistanceSpace
from widthwise._memory import TooLargeError
from widthwise.geometry import pseudo_rank, vc_dimension
from widthwise.geometry.half_spaces import shattering


def test_brute_force_and_proposition_5():
    for space in small_spaces(sizes=(2, 3, 5, 8, 10)):
        matrix = matrix_f(space)
        for width in some_widths(matrix, 4):
            dimension, expected = vc_dimension(space, width), first_largest_shattered(matrix > width)
            assert (dimension, dimension.witness) == (len(expected), expected)
            assert 2**dimension <= pseudo_rank(space, width)


def test_a_witness_that_spans_several_words_in_a_search_that_pauses(monkeypatch):
    monkeypatch.setattr(shattering, "STEPS_PER_CALL", 50)
    items = np.array([3, 62, 63, 64, 65, 100, 127, 128, 129])
    matrix = np.zeros((130, 130))
    matrix[np.ix_(items, items)] = space_of("single", len(items)).matrix
    space = DistanceSpace(matrix)
    expected = first_largest_shattered(np.unique(matrix_f(space)[items] > 0.1, axis=1))
    assert len(expected) >= 4
    assert vc_dimension(space, 0.1).witness == tuple(items[list(expected)])


def test_half_planes_shatter_three_points():
    space = space_of("points", 40)
    dimension = vc_dimension(space, 0)
    assert dimension == 3
    assert count_columns(matrix_f(space)[list(dimension.witness)] > 0) == 8


def test_the_result_is_an_integer_that_keeps_its_witness():
    dimension = pickle.loads(pickle.dumps(vc_dimension(DistanceSpace([[0, 0, 0], [2, 0, 3], [3, 0, 0]]), 1)))
    assert (json.dumps(dimension), str(dimension), dimension + 1, dimension.witness) == ("2", "2", 3, (1, 2))


def test_a_refusal_offers_the_log_bound(monkeypatch):
    monkeypatch.setattr(shattering, "STEPS_PER_CALL", 1000)
    space = space_of("single", 30)
    with pytest.raises(TooLargeError, match=r"at least 0 and at most 9: that is log2 of 870"):
        vc_dimension(space, 0, max_steps=100)
    with pytest.raises(
        TooLargeError, match=rf"at least [1-8] and at most 9: .* of {pseudo_rank(space, 0.1)},"
    ):
        vc_dimension(space, 0.1, max_steps=1e5)
