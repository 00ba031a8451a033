from fractions import Fraction

import numpy as np
import pytest

from benchmarks.harness import peak_bytes
from tests.geometry.half_spaces.brute_force import KINDS, levels_of, matrix_f, small_spaces, space_of
from widthwise import DistanceSpace
from widthwise._memory import TooLargeError
from widthwise.geometry import level_sum, level_sum_bound, positive_set
from widthwise.geometry.half_spaces import level_counts


def assert_exact(space, **options):
    values, multiplicities = positive_set(space, **options)
    expected = levels_of(matrix_f(space))
    assert np.array_equal(values, expected[0])
    assert np.array_equal(multiplicities, expected[1])
    assert multiplicities.dtype == np.int64


def test_small_spaces():
    for space in small_spaces():
        assert_exact(space)
        values = list(map(Fraction, levels_of(matrix_f(space))[0]))
        if values:
            exact = sum(values[1:]) / values[0]
            assert level_sum(space) == pytest.approx(float(exact), rel=1e-12)
            assert level_sum_bound(space) >= exact


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_many_blocks_and_bands(kind, n_jobs, monkeypatch):
    monkeypatch.setattr(level_counts, "BLOCK_CELLS", 100)
    monkeypatch.setattr("widthwise.space.blocks.row_blocks", lambda *_: [slice(0, 7), slice(7, 20)])
    assert_exact(space_of(kind, 20), n_jobs=n_jobs)


def test_the_top_level_is_counted():
    assert [part.tolist() for part in positive_set(DistanceSpace([[0, 1], [1, 0]]))] == [[1], [2]]


def test_a_path_has_one_level_for_each_length():
    """Dividing by the diameter before subtracting would split these 30 levels into 78."""
    space = DistanceSpace(np.abs(np.arange(31) - np.arange(31)[:, None]))
    assert positive_set(space).values.tolist() == list(range(30, 0, -1))
    assert level_sum(space) == pytest.approx(14.5)
    assert level_sum_bound(space) == 14.5


def test_the_bound_on_c_is_tight_where_no_level_repeats():
    space = DistanceSpace(np.random.default_rng(0).random((20, 20)))
    assert level_sum(space) <= level_sum_bound(space) <= level_sum(space) * (1 + 1e-8)


def test_unsigned_distances_in_a_memory_map(tmp_path):
    np.save(tmp_path / "d.npy", np.random.default_rng(0).integers(0, 256, (12, 12), dtype=np.uint8))
    assert_exact(DistanceSpace(np.load(tmp_path / "d.npy", mmap_mode="r")))


def test_integers_take_quadratic_memory():
    size = 300
    space = DistanceSpace(np.random.default_rng(0).integers(0, size**2, (size, size)))
    assert_exact(space_of("grid", 5))  # Compiling takes memory too.
    assert peak_bytes(lambda: positive_set(space)) < 100 * size**2
    values, multiplicities = positive_set(space)
    ordered = np.sort(space.matrix).astype(np.int64)
    assert values @ multiplicities == (ordered @ (2 * np.arange(size) - size + 1)).sum()


def test_too_many_levels_are_refused_with_the_memory_that_they_need():
    with pytest.raises(
        TooLargeError, match=r"positive set of 1,000 items needs 16\.0 GB.*Round the distances"
    ):
        positive_set(DistanceSpace(np.random.default_rng(0).random((1000, 1000))))
