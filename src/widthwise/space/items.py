"""The kinds of item that a metric reads: vectors, strings, series, or any objects."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from widthwise._memory import require_memory
from widthwise._text import quoted
from widthwise._types import Array, Floats


def as_vectors(X: Any) -> Array:
    """Rows of finite numbers."""
    if sparse.issparse(X):
        require_memory(8 * X.shape[0] * X.shape[1], "A dense copy of these sparse vectors")
        X = X.toarray()
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size and np.isfinite(X).all():
        return np.ascontiguousarray(X)  # check_array costs more than predicting one item does.
    vectors: Array = check_array(X, dtype=np.float64, order="C", input_name="X")
    return vectors


def as_objects(X: Any) -> Array:
    """The rows of an array or table, or else the members of a sequence, each left as it is."""
    if isinstance(X, str | bytes):
        raise ValueError("X must be a sequence of items, not one string. Pass [X] for a single item.")
    is_table = not sparse.issparse(X) and len(getattr(X, "shape", ())) > 1
    items: Array = np.asarray(X) if is_table else np.fromiter(X, dtype=object)
    if not len(items):
        raise ValueError("X holds no items.")
    return items


def as_strings(X: Any) -> Array:
    """A sequence of strings, or a table with one column of them."""
    items = as_objects(X)
    if items.shape[1:] not in ((), (1,)):
        raise ValueError(f"A string metric takes one column of text; got a table of shape {items.shape}.")
    strings = items.ravel().astype(object)
    for position, item in enumerate(strings):
        if not isinstance(item, str):
            raise ValueError(
                f"A string metric takes text, but the item at position {position} is {quoted(item)}."
            )
    return strings


def as_strings_or_vectors(X: Any) -> Array:
    """Strings if the items are text, and otherwise vectors."""
    if sparse.issparse(X):
        return as_vectors(X)
    items = as_objects(X)
    is_text = items.size == len(items) and any(isinstance(item, str) for item in items.flat)
    return as_strings(items) if is_text else as_vectors(items if items.ndim > 1 else items.tolist())


def as_series(X: Any) -> Array:
    """Series of any lengths, each as an array with a row for each time and a column for each channel."""
    series = np.fromiter((_one_series(*each) for each in enumerate(as_objects(X))), dtype=object)
    if len(channels := {one.shape[1] for one in series}) > 1:
        raise ValueError(
            f"Every series needs the same number of channels; got {sorted(channels)}. A series has a row "
            "for each time and a column for each channel."
        )
    return series


def _one_series(position: int, item: Any) -> Floats:
    values = np.array(item, dtype=np.float64)
    if values.ndim not in (1, 2) or not values.size:
        raise ValueError(
            f"A series has the shape (length,) or (length, channels), but the one at position {position} "
            f"has {values.shape}."
        )
    values = values.reshape(len(values), -1)
    if np.isfinite(values).all():
        return values
    # A table pads its shorter series with NaN.
    values = values[: 1 + np.flatnonzero(~np.isnan(values).all(axis=1)).max(initial=-1)]
    if not (values.size and np.isfinite(values).all()):
        raise ValueError(
            f"The series at position {position} has NaN or infinity before its end, or no values."
        )
    return values
