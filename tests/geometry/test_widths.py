import itertools
import math

import numpy as np
import pandas as pd
import pytest

from tests.geometry.brute_widths import any_distance, plain_margins, plain_widths, pseudo_metric
from widthwise import DistanceSpace
from widthwise.bounds.sample_width import log_margin_covering_number
from widthwise.geometry import widths as module
from widthwise.geometry.covers import cover
from widthwise.geometry.widths import (
    labelling_widths,
    margin_error,
    sample_width,
    signed_widths,
    spread_distances,
)

LINE = DistanceSpace.from_items([[0], [1], [3], [7]], ids=list("abcd"))


def test_widths_and_margins_follow_their_definitions():
    random = np.random.default_rng(0)
    for _ in range(100):
        size, classes = random.integers(2, 40), random.integers(1, 5)
        matrix, labelling = any_distance(random, size), random.integers(0, classes, size)
        space = DistanceSpace(matrix)
        assert np.array_equal(labelling_widths(space, labelling), plain_widths(matrix, labelling))
        ids = random.integers(0, size, 4)
        y = np.where(random.random(4) < 0.8, labelling[ids], 9)
        margins = plain_margins(matrix, labelling, ids, y)
        assert sample_width(space, labelling, ids, y) == max(margins.min(), 0)
        for width in (0.5, 1, 2):
            assert margin_error(space, labelling, ids, y, width) == np.mean(margins < width)


@pytest.mark.parametrize("classes", [(-1, 1), (0, 1), (False, True), ("no", "yes")])
def test_the_class_that_sorts_first_is_negative(classes):
    low, high = classes
    assert signed_widths(LINE, [high, high, low, low]).tolist() == [3, 2, -2, -6]


@pytest.mark.parametrize(("label", "width"), [(1, 7), (True, 7), ("a", 7), (-1, -7), (0, -7), (False, -7)])
def test_a_constant_labelling_has_the_diameter_as_its_width(label, width):
    assert signed_widths(LINE, [label] * 4).tolist() == [width] * 4


def test_labels_are_matched_by_id():
    by_id = {"d": 1, "a": -1, "c": 1, "b": -1}
    for labelling in (by_id, pd.Series(by_id)):
        assert signed_widths(LINE, labelling).tolist() == [-3, -2, 2, 6]
        assert sample_width(LINE, labelling, ["a", "d"], pd.Series({"d": 1, "a": -1})) == 3


def test_a_mistake_on_a_duplicate_is_a_margin_error():
    space = DistanceSpace([[0, 0, 1], [0, 0, 1], [1, 1, 0]])
    assert margin_error(space, [1, -1, 1], [0, 2], [-1, 1], 1e-300) == 0.5


@pytest.mark.parametrize("dtype", ["u1", "i8", "f2", "f4", ">f8"])
def test_a_memory_map_of_any_type_in_any_blocks(dtype, tmp_path, monkeypatch):
    random = np.random.default_rng(1)
    matrix, labelling = random.integers(0, 200, (70, 70)), random.integers(0, 3, 70)
    np.save(tmp_path / "matrix.npy", matrix.astype(dtype))
    space = DistanceSpace(np.load(tmp_path / "matrix.npy", mmap_mode="r"))
    monkeypatch.setattr(module, "CELLS_IN_A_BLOCK", 1000)
    assert np.array_equal(labelling_widths(space, labelling, n_jobs=2), plain_widths(matrix, labelling))


def test_round_off_below_zero_is_a_width_of_zero():
    space = DistanceSpace([[0, -2e-16, 1], [-0.0, 0, 1], [1, 1, 0]])
    widths = labelling_widths(space, [0, 1, 1])
    assert widths.tolist() == [0, 0, 1]
    assert not np.signbit(widths).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: signed_widths(LINE, [0, 1, 2, 2]), "has 3.*labelling_widths"),
        (lambda: signed_widths(LINE, [0, 1]), "one label for each of the 4 items"),
        (lambda: signed_widths(LINE, [0, 1, None, 1]), "no label .* position 2"),
        (lambda: signed_widths(LINE, {"a": 0, "b": 1}), "no label .* 2 items"),
        (lambda: signed_widths(DistanceSpace([[0, -1], [2, 0]]), [0, 1]), "the least is -1"),
        (lambda: signed_widths(DistanceSpace(np.zeros((2, 2))), [0, 1]), "Every distance is zero"),
        (lambda: sample_width(LINE, [0, 0, 1, 1], ["e"], [0]), "not found .* 'e'"),
        (lambda: sample_width(LINE, [0, 0, 1, 1], [], []), "no ids"),
        (lambda: sample_width(LINE, [0, 0, 1, 1], ["a"], [0, 1]), "y must hold one label"),
        (lambda: sample_width(LINE, [0, 0, 1, 1], ["a"], ["0"]), "Text never equals a number"),
        (lambda: margin_error(LINE, [0, 0, 1, 1], ["a"], [0], 0), "above 0"),
        (lambda: margin_error(LINE, [0, 0, 1, 1], ["a"], [0], math.nan), "above 0"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_bare_matrix_is_told_to_become_a_space():
    with pytest.raises(TypeError, match=r"DistanceSpace\(matrix\)"):
        signed_widths(LINE.matrix, [0, 0, 1, 1])


def margin_functions(space):
    return np.array([signed_widths(space, h) for h in itertools.product((-1, 1), repeat=len(space))])


@pytest.fixture(scope="module")
def every_margin_function():
    random = np.random.default_rng(2)
    spaces = [DistanceSpace(pseudo_metric(random, random.integers(2, 8), 30)) for _ in range(30)]
    return [(space, margin_functions(space)) for space in spaces]


def test_theorem_5_1_holds_and_its_factor_is_reached(every_margin_function):
    for space, functions in every_margin_function:
        gaps = np.abs(functions[:, :, None] - functions[:, None, :]).max(axis=0)
        assert (gaps <= 2 * space.matrix).all()
        assert ((gaps == 2 * space.matrix) & (gaps > 0)).any()


@pytest.mark.parametrize(
    ("matrix", "labelling"), [([[0, 1, 1], [1, 0, 4], [1, 4, 0]], [1, 1, -1]), ([[0, 1], [2, 0]], [1, -1])]
)
def test_theorem_5_1_needs_the_triangle_inequality_and_symmetry(matrix, labelling):
    function = signed_widths(DistanceSpace(matrix), labelling)
    assert abs(function[0] - function[1]) == 3 > 2 * matrix[0][1]


def test_section_v_b_covers_the_margin_functions_within_three_radii(every_margin_function):
    worst = 0
    for space, functions in every_margin_function:
        for radius in {0.5, *space.matrix[space.matrix > 0]}:
            centres = cover(space, radius, "greedy").centres
            steps = np.ceil(functions[:, centres] / radius)
            assert np.abs(steps).max() <= math.ceil(space.diameter / radius)
            extended = radius * steps[:, space.matrix[:, centres].argmin(axis=1)]
            worst = max(worst, np.abs(functions - extended).max() / radius)
            allowed = log_margin_covering_number(len(centres), radius, diameter=space.diameter)
            assert math.log(len(np.unique(extended, axis=0))) <= allowed + 1e-12
    assert 1 < worst <= 3


def test_spread_distances_are_all_of_a_few_and_some_of_many():
    assert spread_distances(LINE.matrix, np.arange(4), 5, 10).tolist() == [1, 2, 3, 4, 5]
    space = DistanceSpace.from_items(np.random.default_rng(3).random((100, 2)))
    spread = spread_distances(space.matrix, np.arange(100), space.diameter, 10)
    assert len(spread) == 10
    assert np.isin(spread, space.matrix).all()
    assert spread[-1] == space.diameter
    assert np.count_nonzero(space.matrix <= spread[0]) < 200
