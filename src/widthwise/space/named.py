"""The closed table of metric names. Each is symmetric, and depends on its two items alone."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Hamming, JaroWinkler, Levenshtein
from scipy.spatial.distance import cdist

from widthwise._types import Array, Floats
from widthwise.space import vectors
from widthwise.space.items import as_series, as_strings, as_strings_or_vectors, as_vectors


class NamedMetric(NamedTuple):
    """`kind` is None where the items decide it. `cost` is as in `Metric.cost`."""

    kind: Literal["vectors", "strings", "series"] | None
    between: Callable[..., Floats]
    cost: Callable[[Array], int]
    parameters: tuple[str, ...] = ()

    def read(self, X: Any) -> Array:
        readers = {
            "vectors": as_vectors,
            "strings": as_strings,
            "series": as_series,
            None: as_strings_or_vectors,
        }
        return readers[self.kind](X)


def _by_product(between: Callable[..., Floats]) -> NamedMetric:
    return NamedMetric("vectors", between, lambda items: items.shape[1] // 2048)


def _by_scipy(name: str, *parameters: str) -> NamedMetric:
    return NamedMetric("vectors", partial(cdist, metric=name), lambda items: items.shape[1] // 16, parameters)


def _by_rapidfuzz(scorer: Callable[..., float], dtype: type = np.float64) -> NamedMetric:
    between = partial(process.cdist, scorer=scorer, dtype=dtype)
    return NamedMetric("strings", between, lambda items: int(1 + _mean_size(items, len) / 64) ** 2)


def _mean_size(items: Array, size: Callable[[Any], int]) -> float:
    return float(np.mean([size(item) for item in items[:: 1 + len(items) // 64]]))


def _hamming(rows: Array, columns: Array) -> Floats:
    if rows.ndim != columns.ndim:
        raise ValueError("The hamming distance cannot compare strings with vectors.")
    if rows.ndim == 1 and len(lengths := {*map(len, rows), *map(len, columns)}) > 1:
        raise ValueError(
            f"The hamming distance needs strings of one length; got lengths from {min(lengths)} to "
            f"{max(lengths)}. Align them, or use levenshtein."
        )
    metric = _by_scipy("hamming") if rows.ndim == 2 else _by_rapidfuzz(Hamming.normalized_distance)
    return metric.between(rows, columns)


def _dtw(rows: Array, columns: Array, window: int | None = None) -> Floats:
    from widthwise.space.warping import dtw  # Only this metric needs Numba, which is slow to import.

    return dtw(rows, columns, window)


NAMED_METRICS = {
    "euclidean": _by_product(vectors.euclidean),
    "sqeuclidean": _by_product(vectors.squared_euclidean),
    "manhattan": _by_scipy("cityblock"),
    "cityblock": _by_scipy("cityblock"),
    "chebyshev": _by_scipy("chebyshev"),
    "minkowski": _by_scipy("minkowski", "p"),
    "cosine": _by_product(vectors.cosine),
    "correlation": _by_product(vectors.correlation),
    "canberra": _by_scipy("canberra"),
    "braycurtis": _by_scipy("braycurtis"),
    "jensenshannon": _by_scipy("jensenshannon"),
    "tanimoto": _by_product(vectors.tanimoto),
    "jaccard": _by_product(vectors.tanimoto),
    "hamming": NamedMetric(None, _hamming, lambda items: len(items[0]) // 128),
    "levenshtein": _by_rapidfuzz(Levenshtein.distance, np.float32),
    "normalized_levenshtein": _by_rapidfuzz(Levenshtein.normalized_distance),
    "jaro_winkler": _by_rapidfuzz(JaroWinkler.distance),
    "dtw": NamedMetric("series", _dtw, lambda items: int(_mean_size(items, np.size) ** 2 / 400), ("window",)),
}
