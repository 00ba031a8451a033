import numpy as np
import pytest

from widthwise import DistanceSpace
from widthwise.space import detours


def floyd_warshall(matrix):
    paths = np.minimum(matrix, matrix.T).astype(float)
    np.fill_diagonal(paths, 0)
    for stop in range(len(paths)):
        paths = np.minimum(paths, paths[:, [stop]] + paths[stop])
    return paths


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 5, 2), (4, 32, 64), (9, 67, 131)])
def test_min_plus_matches_broadcasting(shape, dtype):
    random = np.random.default_rng(0)
    first, second = random.random(shape[:2], dtype), random.random(shape[1:], dtype)
    assert np.array_equal(detours.min_plus(first, second), (first[:, :, None] + second).min(axis=1))


@pytest.mark.parametrize("size", [1, 3, 9, 40, 61])
def test_the_closure_matches_floyd_warshall_in_small_tiles(size, monkeypatch):
    monkeypatch.setattr(detours, "TILE_ROWS", 8)
    monkeypatch.setattr(detours, "TILE_COLUMNS", 20)
    monkeypatch.setattr(detours, "PIVOTS", 13)
    matrix = np.random.default_rng(size).integers(0, 40, (size, size)) ** 2
    assert np.array_equal(DistanceSpace(matrix).closure(n_jobs=1).matrix, floyd_warshall(matrix))


@pytest.mark.parametrize("size", [130, 256, 300])
def test_the_closure_follows_a_path_through_every_item(size):
    places = np.random.default_rng(0).permutation(size)
    steps = np.abs(np.subtract.outer(places, places))
    assert np.array_equal(DistanceSpace(steps**2).closure().matrix, steps)


def test_the_closure_is_a_metric_with_the_same_ids(monkeypatch):
    monkeypatch.setattr(detours, "LEAST_FOR_THREADS", 0)
    matrix = np.random.default_rng(0).random((300, 300), np.float32)
    space = DistanceSpace(matrix, [f"item {index}" for index in range(300)])
    closed = space.closure(n_jobs=2)
    assert np.allclose(closed.matrix, floyd_warshall(matrix), rtol=1e-13, atol=0)
    assert closed.audit().is_metric
    assert closed.audit().symmetry.worst == 0
    assert np.array_equal(closed.ids, space.ids)


def test_a_metric_is_its_own_closure_despite_round_off():
    line = np.abs(np.subtract.outer([0.0, 0, 2, 10], [0.0, 0, 2, 10]))
    noisy = line.copy()
    noisy[0, 0] = noisy[0, 1] = -2e-16
    assert np.array_equal(DistanceSpace(noisy).closure().matrix, line)


def test_a_negative_distance_is_refused_with_its_ids():
    with pytest.raises(ValueError, match=r"d\('b', 'a'\) is -1"):
        DistanceSpace([[0, 2], [-1, 3]], ["a", "b"]).closure()
