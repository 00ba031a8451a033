"""Read a file of items: vectors, strings or series.

A vector is a row of a table of numbers, with no gaps. A series is a row of any length, which empty cells
may pad.
"""

import os
import warnings
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from widthwise._text import quoted
from widthwise.files import npy
from widthwise.files.errors import FileFormatError
from widthwise.files.fasta import is_fasta, read_fasta
from widthwise.files.headers import Table, find_table
from widthwise.files.id_column import ids_first
from widthwise.files.ids import unique_ids
from widthwise.files.numerals import has_whole_value, is_number, is_text, is_whole, is_zero
from widthwise.files.source import format_name, opened
from widthwise.files.strings import lone_column_separator, read_lines, read_strings
from widthwise.files.table import IDS_OR_VALUES, Layout, find_layout, read_blocks, stacked, unnamed_columns
from widthwise.files.text import Run, peek

ITEM_FORMATS = ("table", "bare", "fasta", "csv", "tsv", "xlsx", "qza", "npy")
_LABEL_NAMES = ("label", "labels", "class", "target")
_SHORTEST_SERIES = 12


def read_items(
    path: str | os.PathLike[str], kind: str | None = None, format: str | None = None
) -> pd.DataFrame | pd.Series:
    """A table of vectors, or a Series of strings or of arrays, indexed by text ids.

    `kind` is "vectors", "strings" or "series". With None, the file decides between the first two.
    """
    format = format_name(format, ITEM_FORMATS)
    with opened(path, format) as content:
        if isinstance(content, np.ndarray):
            return npy.as_items(content, kind)
        first, blocks = peek(_text_blocks(content, kind, format))
        if isinstance(first, pd.Series):
            items = pd.concat(blocks)
            return items.set_axis(unique_ids(items.index))
        values, ids, columns = stacked(blocks)
        return pd.DataFrame(values, unique_ids(ids), columns, copy=False)


def read_item_blocks(
    path: str | os.PathLike[str], kind: str | None = None, format: str | None = None
) -> Iterator[pd.DataFrame | pd.Series]:
    """`read_items` in runs of rows, for a file larger than memory. Ids are unique within each run."""
    format = format_name(format, ITEM_FORMATS)
    with opened(path, format) as content:
        if isinstance(content, np.ndarray):
            yield from npy.in_blocks(npy.as_items(content, kind))
        else:
            _, blocks = peek(_text_blocks(content, kind, format))
            yield from (block.set_axis(unique_ids(block.index)) for block in blocks)


def _text_blocks(
    runs: Iterator[Run], kind: str | None, format: str | None
) -> Iterator[pd.DataFrame | pd.Series]:
    first, runs = peek(runs)
    if format == "fasta" or (format in (None, "qza") and is_fasta(first.text)):
        if kind not in ("strings", None):
            raise FileFormatError(f"a FASTA file holds strings, but this metric needs {kind} of numbers.")
        return read_fasta(runs)
    if kind == "strings" and format == "bare":
        return read_lines(runs)
    table = find_table(runs, format, lone_column_separator(first.text, format) if kind == "strings" else None)
    table = table if format == "bare" else ids_first(table, of_numbers=kind in ("vectors", "series"))
    if kind == "strings" or (kind is None and _holds_strings(table)):
        return read_strings(table, format)
    layout = find_layout(table, format, ragged=kind == "series")
    if layout == Layout(None, False) and format != "bare":
        _refuse_unmarked_ids(table)
    _warn_of_labels(table, layout)
    return _series(table, layout) if kind == "series" else _vectors(table, layout)


def _holds_strings(table: Table) -> bool:
    """A lone column of digits, such as 0110, counts as text."""
    rows = [row for row in table.below if len(row) > 1] or table.below or [table.first]
    if all(len(row) <= 2 for row in rows) and any(len(row[-1]) > 1 and is_whole(row[-1]) for row in rows):
        return True
    return 2 * sum(any(map(is_text, row[1:] or row)) for row in rows) > len(rows)


def _refuse_unmarked_ids(table: Table) -> None:
    """A first column of whole numbers that counts the rows, or stands beside fractions, may be no value.

    The UCR archive starts each series with its class, spelt 1, -1 or 1.0000000e+00.
    """
    rows = [row.cells for row in table.head]
    side, rest = [row[0] for row in rows], [cell for row in rows for cell in row[1:]]
    may_be_classes = len(table.first) > _SHORTEST_SERIES and not all(map(is_zero, side))
    if len(rows) < 3 or not rest or not all(map(has_whole_value if may_be_classes else is_whole, side)):
        return
    counts_rows = side in ([str(start + at) for at in range(len(side))] for start in (0, 1))
    if not counts_rows and 2 * sum(map(has_whole_value, rest)) >= len(rest):
        return
    if len(set(side)) < len(side):
        raise FileFormatError(
            "there is no header, and the whole numbers in the first column may be classes or values. Move "
            "classes to a label file, with ids in their place, or pass --format bare for values."
        )
    raise FileFormatError(
        f"there is no header, and the whole numbers in the first column may be ids or values. {IDS_OR_VALUES}"
    )


def _warn_of_labels(table: Table, layout: Layout) -> None:
    for at, name in enumerate(layout.columns or (), layout.has_ids):
        if name.lower() in _LABEL_NAMES and all(map(is_number, table.column(at))):
            warnings.warn(
                f"The column {quoted(name)} is read as part of each item. Delete it if it holds the labels.",
                stacklevel=2,
            )


def _vectors(table: Table, layout: Layout) -> Iterator[pd.DataFrame]:
    columns = pd.Index(layout.columns) if layout.columns else unnamed_columns(table, layout)
    if columns.empty:
        raise FileFormatError("the file has ids and no numbers.")
    for block in read_blocks(table, layout):
        vectors = block.frame(columns)
        if not (finite := np.isfinite(vectors.to_numpy())).all():
            row, column = np.unravel_index(finite.argmin(), finite.shape)
            raise FileFormatError(
                f"{quoted(block.ids[row])} on line {block.rows.lines[row]:,} has a missing or infinite value "
                f"in the column {quoted(columns[column])}."
            )
        yield vectors


def _series(table: Table, layout: Layout) -> Iterator[pd.Series]:
    for block in read_blocks(table, layout):
        ends = pairwise([0, *np.cumsum(block.counts).tolist()])
        series = np.fromiter((block.values[start:stop] for start, stop in ends), object)
        if not (block.counts.all() and np.isfinite(block.values).all()):
            for at, padded in enumerate(series):
                series[at] = values = padded[: np.count_nonzero(~np.isnan(padded))]
                if not (len(values) and np.isfinite(values).all()):
                    raise FileFormatError(
                        f"the series {quoted(block.ids[at])} on line {block.rows.lines[at]:,} has no values, "
                        "or one that is missing or infinite before its end."
                    )
        yield pd.Series(series, block.ids)
