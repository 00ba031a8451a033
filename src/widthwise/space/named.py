"""The closed table of metric names."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from scipy.spatial.distance import cdist

from widthwise._types import Array, Floats
from widthwise.space.items import as_vectors


class NamedMetric(NamedTuple):
    """The parts of `Metric` that differ from name to name."""

    read: Callable[[Any], Array]
    between: Callable[..., Floats]
    cost: Callable[[Array], int]
    parameters: tuple[str, ...] = ()


def _vector_metric(scipy_name: str) -> NamedMetric:
    return NamedMetric(as_vectors, partial(cdist, metric=scipy_name), lambda items: items.shape[1] // 16)


NAMED_METRICS = {
    "euclidean": _vector_metric("euclidean"),
    "manhattan": _vector_metric("cityblock"),
}
