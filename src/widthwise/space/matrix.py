"""Turn whatever holds a matrix of distances into a checked array and its ids."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import squareform

from widthwise._memory import require_memory
from widthwise._parallel import row_blocks
from widthwise._text import a_few, counted, quoted
from widthwise._types import Array, Floats
from widthwise.space.ids import as_index, find, is_default, require_unique


def as_floats(values: Array) -> Floats:
    """The same numbers as read-only, C-ordered float32 or float64: the two types that kernels compile for.

    Nothing is copied if they already are. Subtract in float64, so that the type cannot change a result.
    """
    fits_single = np.can_cast(values.dtype, np.float32) or (
        values.dtype.kind in "iu" and values.size and values.min() >= -(2**24) and values.max() <= 2**24
    )
    floats: Array = np.ascontiguousarray(values, dtype=np.float32 if fits_single else np.float64).view()
    floats.flags.writeable = False
    return floats


def unpack_table(table: Any) -> tuple[Array, pd.Index | None, pd.Index | None]:
    """The numbers of an array or table, uncopied where possible, with its row ids and column ids."""
    if sparse.issparse(table):
        raise TypeError(
            "A sparse matrix cannot hold distances: an absent entry is not a distance of zero. Pass a dense "
            "matrix, or use DistanceSpace.from_graph if the entries are the edges of a graph."
        )
    if isinstance(table, pd.DataFrame):
        return _numbers(table.to_numpy()), table.index, table.columns
    if hasattr(table, "ids") and hasattr(table, "redundant_form"):  # scikit-bio
        return _numbers(table.redundant_form()), as_index(table.ids), as_index(table.ids)
    if hasattr(table, "columns"):  # Polars
        return _numbers(table.to_numpy()), None, as_index(table.columns)
    return _numbers(table), None, None


def square_matrix(values: Array, rows: pd.Index | None, columns: pd.Index | None) -> tuple[Array, pd.Index]:
    """A square matrix whose columns are in the order of its rows, and their common ids."""
    if values.ndim == 1:
        values = _expand_condensed(values)
    require_two_dimensions(values)
    if values.shape[0] != values.shape[1]:
        require_finite(values, rows, columns)
        raise ValueError(
            f"A matrix of distances must be square, with a row and a column for each item; got "
            f"{counted(values.shape[0], 'row')} and {counted(values.shape[1], 'column')}."
        )
    if columns is None:
        return values, pd.RangeIndex(len(values))
    require_unique(columns, "the columns")
    if rows is None or rows.equals(columns):
        return values, columns
    require_unique(rows, "the rows")
    order = find(rows, columns)
    if (order >= 0).all():
        return (values if (np.diff(order) > 0).all() else values[:, order]), rows
    if is_default(rows) or is_default(columns):
        return values, columns if is_default(rows) else rows
    raise ValueError(
        f"The rows and columns of a distance matrix must have the same ids. Only in the rows: "
        f"{a_few(rows[order < 0])}. Only in the columns: {a_few(columns[find(columns, rows) < 0])}."
    )


def require_two_dimensions(values: Array) -> None:
    if values.ndim != 2:
        raise ValueError(
            f"Distances must have a row for each item; got an array of shape {values.shape}. "
            "Reshape your data with .reshape(1, -1) if it is a single item."
        )
    if not values.size:
        raise ValueError(
            f"There are no distances: {values.shape[0]} sample(s) and {values.shape[1]} feature(s) "
            f"(shape={values.shape}) while a minimum of 1 is required."
        )


def require_finite(
    values: Array, rows: pd.Index | None = None, columns: pd.Index | None = None
) -> tuple[Floats, Floats]:
    """Refuse NaN and infinity. Return each row's least and greatest entry, which the check has to find."""
    blocks = row_blocks(len(values), values.shape[1], 1 << 17)  # The second pass finds a block in the cache.
    ends = [(values[block].min(axis=1), values[block].max(axis=1)) for block in blocks]
    lowest, highest = (np.concatenate(end, dtype=np.float64) for end in zip(*ends, strict=True))
    faulty = np.flatnonzero(~(np.isfinite(lowest) & np.isfinite(highest)))
    if len(faulty):
        count = sum(np.count_nonzero(~np.isfinite(values[row])) for row in faulty)
        row, column = faulty[0], np.argmin(np.isfinite(values[faulty[0]]))
        raise ValueError(
            f"Distances must be finite, but {count:,} {'is' if count == 1 else 'are'} missing (NaN) or "
            f"infinite. The first is from {quoted(row if rows is None else rows[row])} to "
            f"{quoted(column if columns is None else columns[column])}: {values[row, column]}."
        )
    return lowest, highest


def require_distances(matrix: Array, ids: pd.Index) -> tuple[Floats, Floats]:
    """`require_finite` for a square matrix, which must not be a similarity either."""
    lowest, highest = require_finite(matrix, ids, ids)
    spread = highest - lowest
    if (spread > 0).all() and (matrix.diagonal() >= highest - 1e-6 * spread).all():
        raise ValueError(
            "This is a similarity, not a distance: every item scores highest with itself. Convert it with "
            "S.max() - S, or pass --similarity on the command line."
        )
    return lowest, highest


def _numbers(table: Any) -> Array:
    if isinstance(table, np.ma.MaskedArray):
        table = np.ma.filled(table.astype(np.float64), np.nan)
    values: Array = table if isinstance(table, np.memmap) else np.asarray(table)
    if values.dtype.kind == "c":
        raise ValueError("Complex data not supported: distances must be real numbers.")
    if values.dtype.kind in "biuf":
        return values
    try:
        return np.where(pd.isna(values), np.nan, values.astype(object)).astype(np.float64)
    except ValueError as error:
        raise ValueError(
            f"Distances must be numbers: {error}. In a table, ids belong in the index."
        ) from None


def _expand_condensed(condensed: Array) -> Array:
    size = (1 + math.isqrt(1 + 8 * len(condensed))) // 2
    if size * (size - 1) // 2 != len(condensed) or size < 2:
        raise ValueError(
            f"A flat array of distances must be condensed, with N(N-1)/2 entries; got {len(condensed):,}."
        )
    require_memory(size * size * condensed.itemsize, f"A square matrix of {size:,} items")
    matrix: Array = squareform(condensed, checks=False)
    return matrix
