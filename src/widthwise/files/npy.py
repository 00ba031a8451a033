"""NumPy's .npy files.

The array is mapped read-only and never copied. One of Python objects is refused, since reading it would
mean unpickling. Its rows and columns are numbered from 0.
"""

import warnings
from collections.abc import Iterator
from tokenize import TokenError

import numpy as np
import pandas as pd

from widthwise._memory import TooLargeError
from widthwise._parallel import row_blocks
from widthwise._types import Array
from widthwise.files.errors import FileFormatError
from widthwise.space.ids import numbered

MAGIC = b"\x93NUMPY"


def read_array(path: str) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy reads the header as Python source.
            array: Array = np.lib.format.open_memmap(path, mode="r")
    except (OverflowError, SyntaxError, TokenError, TypeError, ValueError) as error:
        raise FileFormatError(f"this is not a whole .npy file of numbers ({error}).") from None
    if not array.size:
        raise FileFormatError("the file holds no data.")
    return array


def as_distances(array: Array) -> pd.DataFrame:
    """A matrix, or SciPy's condensed vector: the upper triangle by rows."""
    if array.ndim == 1 and array.dtype.kind in "biuf":
        from widthwise.space.matrix import square_matrix  # SciPy is slow to import.

        try:
            array = square_matrix(array, None, None)[0]
        except TooLargeError:
            raise
        except ValueError as error:
            raise FileFormatError(error) from None
    return _table(array, "distances")


def as_items(array: Array, kind: str | None) -> pd.DataFrame | pd.Series:
    """A flat array of text, a row for each vector or series, or (series, time, channel)."""
    ids = numbered(len(array) if array.ndim else 0)
    if kind in ("strings", None) and array.dtype.kind == "U" and array.ndim == 1:
        return pd.Series(array, ids)
    if kind == "series" and array.dtype.kind in "biuf" and array.ndim in (2, 3):
        return pd.Series(np.fromiter(array, object), ids)
    if kind == "strings":
        raise _wrong_array(array, kind)
    return _table(array, kind or "vectors")


def in_blocks(table: pd.DataFrame | pd.Series) -> Iterator[pd.DataFrame | pd.Series]:
    return (table.iloc[rows] for rows in row_blocks(len(table), np.size(table.iloc[0])))


def _table(array: Array, content: str) -> pd.DataFrame:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise _wrong_array(array, content)
    return pd.DataFrame(array, numbered(array.shape[0]), numbered(array.shape[1]), copy=False)


def _wrong_array(array: Array, content: str) -> FileFormatError:
    return FileFormatError(f"an array of {array.dtype} with the shape {array.shape} cannot hold {content}.")
