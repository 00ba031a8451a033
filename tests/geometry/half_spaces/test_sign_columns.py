import numpy as np
import pytest

from benchmarks.harness import peak_bytes
from tests.geometry.half_spaces.brute_force import (
    count_columns,
    matrix_f,
    small_spaces,
    some_widths,
    space_of,
)
from widthwise import DistanceSpace
from widthwise._memory import TooLargeError
from widthwise.geometry import kappa, pseudo_rank
from widthwise.geometry.half_spaces import sign_columns


def assert_exact(space, most_widths=12, **options):
    matrix = matrix_f(space)
    for width in some_widths(matrix, most_widths):
        assert pseudo_rank(space, width, **options) == count_columns(matrix > width)


def test_small_spaces():
    for space in small_spaces():
        assert_exact(space)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_many_blocks(n_jobs, monkeypatch):
    monkeypatch.setattr(sign_columns, "BLOCK_COMPARISONS", 30_000)
    assert_exact(space_of("grid", 45), 3, n_jobs=n_jobs)


def test_collisions_cannot_change_a_count(monkeypatch):
    monkeypatch.setattr(sign_columns, "_item_keys", lambda size: np.ones(size, np.int64))
    for space in small_spaces(sizes=[9]):
        assert_exact(space, 4)


@pytest.mark.parametrize(
    ("matrix", "at_zero", "at_one"),
    [
        ([[0, 1, 2], [2, 0, 2], [3, 1, 0]], 4, 5),
        ([[0, 1, 1, 3], [1, 0, 2, 3], [1, 2, 0, 3], [3, 3, 3, 0]], 6, 7),
    ],
)
def test_the_pseudo_rank_can_exceed_kappa(matrix, at_zero, at_one):
    space = DistanceSpace(matrix)
    assert (kappa(space), pseudo_rank(space, 1)) == (at_zero, at_one)
    assert type(kappa(space)) is int


def test_memory_is_quadratic():
    space = space_of("points", 400)
    assert kappa(space_of("points", 2)) == 2  # Compiling takes memory too.
    assert peak_bytes(lambda: kappa(space)) < 80 * len(space) ** 2


def test_refusals(monkeypatch):
    with pytest.raises(ValueError, match="one width"):
        pseudo_rank(space_of("grid", 5), [0, 1])
    monkeypatch.setattr(sign_columns, "MOST_ITEMS", 4)
    with pytest.raises(TooLargeError, match="limit is 4 items"):
        kappa(space_of("grid", 5))
