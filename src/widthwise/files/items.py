"""Read a file of items: vectors, strings or series.

A vector is a row of a table of numbers, with no gaps. A series is a row of any length, which empty cells
may pad.
"""

import os
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from widthwise._text import quoted
from widthwise.files import npy
from widthwise.files.errors import FileFormatError
from widthwise.files.fasta import is_fasta, read_fasta
from widthwise.files.headers import Table, find_table
from widthwise.files.ids import unique_ids
from widthwise.files.numerals import is_text, is_whole
from widthwise.files.source import format_name, opened
from widthwise.files.strings import read_lines, read_strings
from widthwise.files.table import Layout, find_layout, read_blocks, stacked, unnamed_columns
from widthwise.files.text import Run, peek

ITEM_FORMATS = ("table", "bare", "fasta", "csv", "tsv", "xlsx", "qza", "npy")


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
    table = find_table(runs, format)
    if kind == "strings" or (kind is None and _holds_strings(table)):
        return read_strings(table, format)
    layout = find_layout(table, format, ragged=kind == "series")
    if layout == Layout(None, False) and format != "bare":
        _refuse_unmarked_ids(table)
    return _series(table, layout) if kind == "series" else _vectors(table, layout)


def _holds_strings(table: Table) -> bool:
    """A lone column of digits, such as 0110, counts as text."""
    rows = table.below or [table.first]
    if all(len(row) <= 2 for row in rows) and any(len(row[-1]) > 1 and is_whole(row[-1]) for row in rows):
        return True
    return 2 * sum(any(map(is_text, row[1:] or row)) for row in rows) > len(rows)


def _refuse_unmarked_ids(table: Table) -> None:
    """A first column of whole numbers that counts the rows, or stands beside fractions, may well be ids."""
    rows = [row.cells for row in table.head]
    side = [row[0] for row in rows]
    if len(rows) < 3 or len(table.first) < 2 or not all(map(is_whole, side)):
        return
    counts_rows = side in ([str(start + at) for at in range(len(side))] for start in (0, 1))
    rest = list(chain.from_iterable(row[1:] for row in rows))
    if counts_rows or 2 * sum(is_whole(cell.lstrip("-")) for cell in rest) < len(rest):
        raise FileFormatError(
            "there is no header, and the whole numbers in the first column may be ids or values. Pass "
            "--format table for ids or --format bare for values."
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
        series = np.fromiter(np.split(block.values, np.cumsum(block.counts)[:-1]), object)
        if not (block.counts.all() and np.isfinite(block.values).all()):
            for at, padded in enumerate(series):
                series[at] = values = padded[: np.count_nonzero(~np.isnan(padded))]
                if not (len(values) and np.isfinite(values).all()):
                    raise FileFormatError(
                        f"the series {quoted(block.ids[at])} on line {block.rows.lines[at]:,} has no values, "
                        "or one that is missing or infinite before its end."
                    )
        yield pd.Series(series, block.ids)
