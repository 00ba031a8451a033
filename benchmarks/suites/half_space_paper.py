"""The half-space paper's quantities at sizes where its matrix F cannot be stored, beside plain NumPy."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Table, peak_bytes, seconds
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace
from widthwise.certificates.half_space_width import half_space_width
from widthwise.geometry import difference_matrix, positive_set, pseudo_rank

CERTIFIED, LARGE, COMPARED = 5000, 1000, 300
REPEATS = 3

CERTIFICATE = ["data", "N", "row sort s", "certificate s", "row sorts", "memory / matrix"]
AT_LARGE = [f"s at {LARGE:,}", f"bytes / N^2 at {LARGE:,}"]
RANK = ["data", "width", "np.unique s", "on packed bits s", "pseudo_rank s", "times faster", *AT_LARGE]
LEVELS = ["range", "np.unique s", "positive_set s", "times faster", *AT_LARGE]


def run(tasks: Tasks) -> Iterator[Table]:
    certificate = Table("The Theorem 10 certificate, and one sort of the rows of the matrix", CERTIFICATE)
    rank = Table(f"The pseudo-rank, and np.unique on ready-made sign columns at N = {COMPARED}", RANK)
    for name, matrix in _matrices(tasks):
        certificate.add(name, len(matrix), *_measure_certificate(matrix))
        for width in 0.0, float(matrix[:LARGE, :LARGE].std()):
            rank.add(name, width, *_measure_rank(matrix, width))
    yield certificate
    yield rank

    levels = Table(f"The positive set of random integers, and np.unique on F at N = {COMPARED}", LEVELS)
    for name, span in ("20", lambda size: 20), ("N", lambda size: size), ("N^2", lambda size: size**2):
        levels.add(name, *_measure_levels(span))
    yield levels


def _matrices(tasks: Tasks) -> Iterator[tuple[str, np.ndarray]]:
    random = np.random.default_rng(0)
    for task in tasks.large():
        chosen = random.permutation(len(task))[:CERTIFIED]
        yield task.name, task.matrix()[np.ix_(chosen, chosen)]
    points = random.normal(size=(CERTIFIED, 20))
    matrix = cdist(points, points)
    yield "float64", matrix
    yield "integers", (100 * matrix).round().astype(np.float32)


def _measure_certificate(matrix: np.ndarray) -> tuple:
    matrix.flags.writeable = False  # So that a space does not copy it.
    near, far = np.unravel_index(matrix.argmax(), matrix.shape)
    margins = np.abs(np.subtract(matrix[:, far], matrix[:, near], dtype=np.float64))
    time, memory = _on_fresh_spaces(matrix, lambda space: half_space_width(space, margins).certificate(0.05))
    # In place and beside a copy that is timed alone, so that no allocation is charged to the sort.
    scratch = matrix.copy()
    copy = seconds(lambda: np.copyto(scratch, matrix))
    sort = seconds(lambda: (np.copyto(scratch, matrix), scratch.sort())) - copy
    return sort, time, time / sort, memory / matrix.nbytes


def _measure_rank(matrix: np.ndarray, width: float) -> tuple:
    small = matrix[:COMPARED, :COMPARED]
    signs = np.ascontiguousarray(difference_matrix(DistanceSpace(small), width).T > 0)
    baseline = seconds(lambda: np.unique(signs, axis=0), repeats=1)
    packed = seconds(lambda: np.unique(np.packbits(signs, axis=1).view(f"V{-(-COMPARED // 8)}")))
    time, _ = _on_fresh_spaces(small, lambda space: pseudo_rank(space, width))
    large_time, memory = _on_fresh_spaces(matrix[:LARGE, :LARGE], lambda space: pseudo_rank(space, width))
    return baseline, packed, time, baseline / time, large_time, memory / LARGE**2


def _measure_levels(span: Callable[[int], int]) -> tuple:
    random = np.random.default_rng(0)
    small, large = (random.integers(0, span(size), (size, size), np.int32) for size in (COMPARED, LARGE))

    def with_numpy() -> tuple:
        entries = small[:, None, :] - small[:, :, None]
        return np.unique(entries[entries > 0], return_counts=True)

    baseline, (time, _) = seconds(with_numpy), _on_fresh_spaces(small, positive_set)
    large_time, memory = _on_fresh_spaces(large, positive_set)
    return baseline, time, baseline / time, large_time, memory / LARGE**2


def _on_fresh_spaces(matrix: np.ndarray, work: Callable[[DistanceSpace], object]) -> tuple[float, int]:
    """The seconds and peak bytes of `work`. A space keeps what it has derived, so each run gets a new one."""
    spaces = [DistanceSpace(matrix) for _ in range(REPEATS + 1)]
    return seconds(lambda: work(spaces.pop()), REPEATS), peak_bytes(lambda: work(spaces.pop()))
