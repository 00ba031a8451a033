"""The exact half-space search against the best plain NumPy scan."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Table, geometric_mean, peak_bytes, seconds
from benchmarks.tasks import LARGE, Tasks
from widthwise import HalfSpaceClassifier

COLUMNS = ["data", "N", "NumPy s", "fit s", "times faster", "with min_width s", "memory / matrix"]


def run(tasks: Tasks) -> Iterator[Table]:
    table = Table("A whole half-space fit, the commonest class against the rest", COLUMNS)
    for task in tasks.large():
        classes, counts = np.unique(task.labels, return_counts=True)
        table.add(task.name, *_measure(task.matrix(), task.labels == classes[counts.argmax()]))
    table.add("geometric mean", None, None, None, geometric_mean(table.column("times faster")), None, None)

    random = np.random.default_rng(0)
    labels = random.random(LARGE) < 0.5
    table.add("uniform noise", *_measure(random.random((LARGE, LARGE), dtype=np.float32), labels))
    points = random.normal(size=(LARGE, 20)) + 5 * labels[:, None]
    table.add("separable", *_measure(cdist(points, points).astype(np.float32), labels))
    yield table


def _measure(matrix: np.ndarray, labels: np.ndarray) -> tuple:
    signed = np.ascontiguousarray(np.where(labels[:, None], matrix, -matrix).T)
    some_rows = seconds(lambda: [np.count_nonzero(signed <= row, axis=1) for row in signed[:10]])
    baseline = some_rows * len(signed) / 10
    plain = HalfSpaceClassifier("precomputed")
    wide = HalfSpaceClassifier("precomputed", min_width=0.2 * float(matrix.std()))
    fit = seconds(lambda: plain.fit(matrix, labels))
    memory = peak_bytes(lambda: plain.fit(matrix, labels)) / matrix.nbytes
    return len(matrix), baseline, fit, baseline / fit, seconds(lambda: wide.fit(matrix, labels)), memory
