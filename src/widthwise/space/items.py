"""The kinds of item that a metric reads: vectors, strings, series, or any objects."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from widthwise._types import Array


def as_vectors(X: Any) -> Array:
    """Rows of finite numbers."""
    vectors: Array = check_array(X, dtype=np.float64, order="C", input_name="X")
    return vectors


def as_objects(X: Any) -> Array:
    """The rows of an array or table, or else the members of a sequence, each left as it is."""
    if isinstance(X, str | bytes):
        raise ValueError("X must be a sequence of items, not one string. Pass [X] for a single item.")
    if not sparse.issparse(X) and len(getattr(X, "shape", ())) > 1:
        items: Array = np.asarray(X)
    else:
        items = np.fromiter(X, dtype=object)
    if not len(items):
        raise ValueError("X holds no items.")
    return items
