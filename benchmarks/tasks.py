"""Classification tasks: a folder of them, or built-in ones that need no download.

A task file is an .npz with `labels`, and either `condensed` distances or `items` and the name of a `metric`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Hamming, Levenshtein
from rapidfuzz.process import cdist
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_breast_cancer, load_digits, make_moons
from sklearn.preprocessing import scale

LARGE = 4000
_STRING_METRICS = {"hamming": Hamming.distance, "normalized_levenshtein": Levenshtein.normalized_distance}


@dataclass(frozen=True)
class Task:
    name: str
    labels: np.ndarray
    data: np.ndarray
    metric: str | None  # None where `data` holds condensed distances.

    def __len__(self) -> int:
        return len(self.labels)

    def matrix(self) -> np.ndarray:
        """The square float32 matrix, made by other libraries than the one being measured."""
        if self.metric is None:
            return squareform(self.data).astype(np.float32)
        if self.data.dtype.kind == "U":
            strings = self.data.tolist()
            return cdist(strings, strings, scorer=_STRING_METRICS[self.metric], workers=-1).astype(np.float32)
        return squareform(pdist(self.data, self.metric)).astype(np.float32)

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Three fixed 70/30 splits of at most 3,000 items."""
        for seed in range(3):
            chosen = np.random.RandomState(seed).permutation(len(self))[:3000]
            yield tuple(np.split(chosen, [len(chosen) * 7 // 10]))


@dataclass(frozen=True)
class Tasks:
    """The tasks in `folder`, or the built-in ones if it is None."""

    folder: Path | None

    def __iter__(self) -> Iterator[Task]:
        return _built_in() if self.folder is None else _read_folder(self.folder)

    def large(self) -> Iterator[Task]:
        """Those of 4,000 items or more."""
        return (task for task in self if len(task) >= LARGE)

    def past_the_matrix(self) -> Iterator[Task]:
        """Those in the subfolder `large`, which are given to learners as items."""
        return iter(()) if self.folder is None else _read_folder(self.folder / "large")


def _read_folder(folder: Path) -> Iterator[Task]:
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            if "condensed" in arrays:
                yield Task(path.stem, arrays["labels"], arrays["condensed"], None)
            else:
                yield Task(path.stem, arrays["labels"], arrays["items"], str(arrays["metric"]))


def _built_in() -> Iterator[Task]:
    cancer, digits = load_breast_cancer(), load_digits()
    moons, sides = make_moons(LARGE, noise=0.3, random_state=0)
    yield Task("breast_cancer_l1", cancer.target, scale(cancer.data), "cityblock")
    yield Task("digits_l2", digits.target, digits.data, "euclidean")
    yield Task("moons_l2", sides, moons, "euclidean")
