"""Distances in a table: labelled CSV, TSV or sheet, R's tables, or bare numbers.

Rows are the items judged. Where rows and columns have the same ids, the columns are put in the order of the
rows, the names that R made of the ids are undone, and an empty triangle is filled from the other. Only a
lower triangle may have short rows.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from widthwise._memory import require_memory
from widthwise._types import Floats
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import Table
from widthwise.files.ids import unique_ids
from widthwise.files.numerals import is_number, is_text, is_whole, is_zero
from widthwise.files.table import Layout, find_layout, read_blocks, stacked, unnamed_columns
from widthwise.files.text import peek


def read_matrix(table: Table, format: str | None, whole: bool) -> Iterator[pd.DataFrame]:
    """The table in one piece, or else in runs of rows if each can be understood without the others."""
    layout = _layout(table, format)
    if layout.columns is not None and "" in layout.columns:
        raise FileFormatError(f"column {layout.columns.index('') + 1 + layout.has_ids:,} has no id.")
    columns = unique_ids(layout.columns, "columns' ids") if layout.columns else unnamed_columns(table, layout)
    first, frames = peek(_frames(table, layout, columns))
    starts_square = not layout.has_ids or first.index.isin(columns).all()
    needs_the_rest = (
        (layout.has_ids and layout.columns is None)
        or (layout.columns and not layout.has_ids and _has_even_diagonal(first.to_numpy()))
        or (starts_square and np.isnan(first.to_numpy()).any())
        or (not starts_square and _r_names(first.index, columns).isin(columns).all())
    )
    if not (whole or needs_the_rest):
        yield from (frame.set_axis(unique_ids(frame.index)) for frame in frames)
        return
    has_same_ids = layout.has_ids and first.index.equals(columns[: len(first)])
    if len(first) > 10 and (has_same_ids or _has_even_diagonal(first.to_numpy())):
        require_square(len(columns))
    values, ids, columns = stacked(frames)
    yield _finished(values, unique_ids(ids), columns, layout)


def require_square(size: int) -> None:
    require_memory(8 * size * size, f"A matrix of {size:,} items")


def is_hollow(rows: list[list[str]]) -> bool:
    """Whether several rows have zeros on their diagonal."""
    return len(rows) > 1 and all(at < len(row) and is_zero(row[at]) for at, row in enumerate(rows))


def mirror(matrix: Floats) -> None:
    """Copy the lower triangle over the upper."""
    for start in range(0, len(matrix), 256):  # A band at a time stays in the cache.
        band = matrix[start : start + 256, : start + 256]
        matrix[:start, start : start + 256] = band[:, :start].T
        corner = band[:, start:]
        np.copyto(corner, corner.T.copy(), where=~np.tri(len(corner), dtype=bool))


def _layout(table: Table, format: str | None) -> Layout:
    """`find_layout`, with the evidence that only a square matrix gives."""
    first, below, side = table.first, table.below, table.column(0)
    if format == "bare" or table.lacks_corner or not first[0]:
        return find_layout(table, format)
    if is_text(first[0]) and first[:1] == side[:1] and any(map(is_text, first[1:])):
        return Layout(first, True)  # There is no corner.
    if format == "table" or (is_text(first[0]) and side and set(side) <= set(first[1:])):
        return Layout(first[1:], True)
    if is_hollow([first, *below]) and all(map(is_number, first)):
        return Layout(None, False)
    if is_hollow(below) and len(set(first)) == len(first):
        return Layout(first, False)
    has_ids = is_text(first[0]) or all(map(is_whole, [first[0], *side]))
    if has_ids and is_hollow([row[1:] for row in (first, *below)]):
        return Layout(None, True)
    return find_layout(table, format)


def _frames(table: Table, layout: Layout, columns: pd.Index) -> Iterator[pd.DataFrame]:
    if columns.empty:
        raise FileFormatError("the file has ids and no distances.")
    done = 0
    for block in read_blocks(table, layout):
        positions = done + np.arange(len(block.ids))
        in_triangle = (block.counts == positions) | (block.counts == positions + 1)
        if done == 0:
            is_triangle = bool(in_triangle.all())
        yield block.frame(columns, may_be_short=in_triangle & is_triangle)
        done += len(block.ids)


def _finished(values: Floats, ids: pd.Index, columns: pd.Index, layout: Layout) -> pd.DataFrame:
    is_square = len(ids) == len(columns)
    if layout.has_ids and layout.columns is None:
        if not (is_square and _has_even_diagonal(values)):
            raise FileFormatError(
                "no header gives the ids of the columns. If the first row is one, pass --format table; if "
                "each line is two ids and their distance, pass --format pairs."
            )
        columns = ids
    if layout.columns and not layout.has_ids and is_square and _has_even_diagonal(values):
        ids = columns
    order = columns.get_indexer(ids if ids.isin(columns).all() else _r_names(ids, columns))
    if not np.array_equal(np.sort(order), np.arange(len(columns))):
        return pd.DataFrame(values, ids, columns, copy=False)
    if (np.diff(order) < 0).any():
        for row in values:
            row[:] = row[order]
    _fill_empty_parts(values)
    return pd.DataFrame(values, ids, ids, copy=False)


def _has_even_diagonal(values: Floats) -> bool:
    """The sign that a table with ids on one side only has the same items on the other."""
    diagonal = values.diagonal()
    return bool(np.isclose(diagonal, diagonal[0], atol=1e-6, equal_nan=True).all())


def _fill_empty_parts(matrix: Floats) -> None:
    for view in (matrix, matrix.T):
        if all(np.isnan(row[at + 1 :]).all() for at, row in enumerate(view)):
            mirror(view)
    if np.isnan(matrix.diagonal()).all():
        np.fill_diagonal(matrix, 0)


def _r_names(ids: pd.Index, columns: pd.Index) -> pd.Index:
    """What R calls the columns of these ids: the result of make.names, or V1, V2... for row numbers."""
    if columns[0] == "V1" and ids[0] == "1":
        return "V" + ids
    prefixed = (name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}" for name in ids)
    return pd.Index([re.sub(r"[^\w.]", ".", name) for name in prefixed])
