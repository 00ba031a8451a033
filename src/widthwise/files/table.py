"""Tables of numbers, with or without ids down the side and names across the top.

The first row is a header if it holds text, or its corner is empty or a name for the ids. The first column
holds ids if it is text, or a header says so. Rows without ids are numbered from 0.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from widthwise._memory import require_memory
from widthwise._text import counted, quoted
from widthwise._types import Floats, Integers, Mask
from widthwise.files.delimited import Rows
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import Table, names_ids, shape
from widthwise.files.numerals import Numerals, is_number, is_text, is_whole
from widthwise.space.ids import numbered

IDS_OR_VALUES = "Pass --format table for ids or --format bare for values."
_BEYOND_CHANCE = 12  # So many measurements are seldom distinct whole numbers, and never 0, 1, 2...
_TOTALS = ("total", "totals", "grand total")


class Layout(NamedTuple):
    """The names of the columns of numbers, if there is a header, and whether ids come before the numbers."""

    columns: list[str] | None
    has_ids: bool


class Block(NamedTuple):
    """Some rows of a table: their numbers, end to end, and how many each row has."""

    rows: Rows
    ids: pd.Index
    values: Floats
    counts: Integers

    def frame(self, columns: pd.Index, may_be_short: Mask | bool = False) -> pd.DataFrame:
        """The rows under their columns, with NaN in the empty cells."""
        width = len(columns)
        if (self.counts == width).all():
            return pd.DataFrame(self.values.reshape(-1, width), self.ids, columns, copy=False)
        faulty = (self.counts > width) | ((self.counts < width) & ~(self.rows.padded | may_be_short))
        if faulty.any():
            at = faulty.argmax()
            raise FileFormatError(
                f"line {self.rows.lines[at]:,} has {counted(self.counts[at], 'number')}, but the table has "
                f"{counted(width, 'column')} of them."
            )
        require_memory(8 * len(self.ids) * width, f"A table of {width:,} columns")
        matrix = np.full((len(self.ids), width), np.nan)
        matrix[np.arange(width) < self.counts[:, None]] = self.values
        return pd.DataFrame(matrix, self.ids, columns, copy=False)


def find_layout(table: Table, format: str | None, ragged: bool = False) -> Layout:
    """`ragged` says that rows differ in length, so that a short first row need not be a header."""
    first, side = table.first, table.column(0)
    has_names = any(map(is_text, first[1:])) and not _is_flawed_data(table)
    if format == "bare":
        return Layout(first if has_names else None, False)
    if table.lacks_corner and (has_names or table.head[0].is_quoted or not ragged):
        return Layout(first, True)
    if names_ids(first[0]) or first[0].startswith("#"):
        return Layout(first[1:], True)
    if has_names:
        has_ids = format == "table" or any(map(is_text, side)) or _is_numbered_side(table)
        return Layout(first[has_ids:], has_ids)
    if is_text(first[0]) and side and not any(map(is_text, side)):
        return Layout(first[1:], True) if first[1:] else Layout(first, False)
    has_ids = is_text(first[0]) or any(map(is_text, side)) or format == "table"
    return Layout(first[has_ids:] if _is_numeric_header(table, has_ids) else None, has_ids)


def read_blocks(table: Table, layout: Layout) -> Iterator[Block]:
    _refuse_text_column(table, layout)
    numerals, done = Numerals(table.separator), 0
    for rows in table.body(has_header=layout.columns is not None):
        found, values, counts = rows.numbers(numerals, layout.has_ids)
        ids = numbered(len(rows), done) if found is None else found
        yield Block(rows, ids, values, counts)
        done += len(rows)
    if ids[-1].casefold() in _TOTALS and ids[-1] not in (layout.columns or ()):
        raise FileFormatError(
            f"the last row, {quoted(ids[-1])}, seems to be a total. Delete it, or give the item another id."
        )


def unnamed_columns(table: Table, layout: Layout) -> pd.Index:
    return numbered(max(len(row.cells) for row in table.head) - layout.has_ids)


def stacked(frames: Iterable[pd.DataFrame]) -> tuple[Floats, pd.Index, pd.Index]:
    """The numbers, ids and columns of all the blocks. Unlike concatenation, this holds the numbers once."""
    numbers, ids = bytearray(), []
    for frame in frames:
        require_memory(len(numbers) + 8 * frame.size, "The table in this file")
        numbers += np.ascontiguousarray(frame.to_numpy()).data
        ids.append(frame.index)
    index = ids[0].append(ids[1:])
    return np.frombuffer(numbers).reshape(len(index), frame.shape[1]), index, frame.columns


def _refuse_text_column(table: Table, layout: Layout) -> None:
    if layout.columns and len(table.below) > 1:
        top = table.below[0][layout.has_ids :]
        for at, (name, cell) in enumerate(zip(layout.columns, top, strict=False), layout.has_ids):
            if is_text(cell) and not any(map(is_number, table.column(at))):
                raise FileFormatError(
                    f"the column {quoted(name)} holds text, such as {quoted(cell)} on line "
                    f"{table.head[1].line:,}. Keep only ids and numbers; labels go in their own file."
                )


def _is_numbered_side(table: Table) -> bool:
    """Whether the first column is distinct whole numbers, under a name unlike 'x, y, z' or 'f1, f2'."""
    names, side = table.first, table.column(0)
    is_one_of_a_series = all(shape(name) == shape(names[0]) != "a" for name in names)
    if is_one_of_a_series or all(len(name) == 1 for name in names) or not _are_distinct_wholes(side):
        return False
    is_consecutive = len(side) > 1 and len(side[0]) < 20 and _counts_from(side, int(side[0]))
    if (
        is_consecutive
        or len(side) >= _BEYOND_CHANCE
        or not side
        or _has_points([row[1:] for row in table.below])
    ):
        return True
    raise FileFormatError(
        f"the whole numbers in the first column, {quoted(names[0])}, may be ids or values. {IDS_OR_VALUES}"
    )


def _are_distinct_wholes(cells: list[str]) -> bool:
    return all(map(is_whole, cells)) and len(set(cells)) == len(cells)


def _counts_from(cells: list[str], start: int) -> bool:
    return all(cell == str(at) for at, cell in enumerate(cells, start))


def _has_points(rows: list[list[str]]) -> bool:
    return bool(rows) and not any(is_whole(cell) for row in rows for cell in row)


def _is_flawed_data(table: Table) -> bool:
    """Whether the first row, though it has text in it, is a row of numbers like those below."""
    fractions = sum(is_number(cell) and not is_whole(cell) for cell in table.first[1:])
    return not names_ids(table.first[0]) and fractions >= sum(map(is_text, table.first[1:]))


def _is_numeric_header(table: Table, has_ids: bool) -> bool:
    """Whether a first row of whole numbers names the columns, as 'spectrum,400,410' or pandas' '0,1,2' do."""
    corner, names, below = table.first[0], table.first[has_ids:], [row[has_ids:] for row in table.below]
    if not (names and below and _are_distinct_wholes(names)) or len(names) < max(map(len, below)):
        return False
    if has_ids and ("9" in shape(corner) or len(corner) == 1):
        return False
    if table.head[0].is_quoted and not table.head[1].is_quoted and not has_ids:
        return True
    counts = _counts_from(names, 0) or (_counts_from(names, 1) and len(names) > 3)
    if _has_points(below):
        if counts or (has_ids and all("9" in shape(name) for name in table.column(0))):
            return True
    elif not counts:
        return False
    elif len(names) >= _BEYOND_CHANCE:
        return True
    advice = "" if has_ids else " Or pass --format bare if they are values."
    raise FileFormatError(
        f"the whole numbers on line {table.head[0].line:,} may be the columns' names or their values. "
        f"Give the file a header and a first column called 'id'.{advice}"
    )
