"""Delimited text: rows of cells.

The separator is a tab, a semicolon, a comma, a bar or any run of spaces. Blank rows, and empty cells at the
end of a row, count for nothing.

Arrow splits a run of rows at once. The CSV readers of pandas and Arrow pay for every column, which is most of
their time on a wide matrix; they also refuse ragged rows, or forget whether an NA was quoted.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from widthwise._text import counted
from widthwise._types import Floats, Integers, Mask
from widthwise.files.errors import FileFormatError
from widthwise.files.numerals import Numerals
from widthwise.files.quotes import HIDDEN_BREAK, HIDDEN_SEPARATOR, SPACES, Quotes
from widthwise.files.text import Run, peek, whole_records

_SEPARATORS = {"tsv": "\t", "csv": ";,"}
_HEAD_LENGTH, _HEAD_ROWS = 1 << 14, 16


class Row(NamedTuple):
    """One of the first rows, from which a file's form is recognised."""

    line: int
    cells: list[str]
    is_quoted: bool


@dataclass(frozen=True)
class Rows:
    """A run of rows. `padded` marks those that ended in empty cells."""

    lines: Integers
    texts: pa.Array
    padded: Mask
    separator: str

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, chosen: slice | Mask) -> "Rows":
        texts = self.texts[chosen] if isinstance(chosen, slice) else self.texts.filter(chosen)
        return Rows(self.lines[chosen], texts, self.padded[chosen], self.separator)

    def head(self) -> list[Row]:
        ends = np.cumsum(pc.binary_length(self.texts).to_numpy())
        first = self[: max(_HEAD_ROWS, int(np.searchsorted(ends, _HEAD_LENGTH)))]
        cells = first.split()
        texts = pa.ListArray.from_arrays(cells.offsets, self.names(cells.flatten())).to_pylist()
        return list(map(Row, first.lines.tolist(), texts, pc.starts_with(first.texts, '"').to_pylist()))

    def split(self, most: int | None = None) -> pa.ListArray:
        """Each row's cells as they are written, quotes included."""
        if self.separator == SPACES:
            return pc.ascii_split_whitespace(self.texts, max_splits=most)
        return pc.split_pattern(self.texts, self.separator, max_splits=most)

    def cells(self, width: int) -> pa.ListArray:
        """`split` for a table of `width` columns, which no row may pass."""
        cells = self.split()
        if (long := widths(cells) > width).any():
            raise FileFormatError(
                f"line {self.lines[long][0]:,} has {widths(cells)[long][0]:,} cells, but the table has "
                f"{counted(width, 'column')}. A cell that holds the separator needs double quotes."
            )
        return cells

    def unquoted(self, cells: pa.Array) -> pa.Array:
        if not pc.any(pc.match_substring(cells, '"')).as_py():
            return cells
        bare = pc.ascii_trim(cells, " ")
        is_quoted = pc.match_substring_regex(bare, '^"([^"]|"")*"$')
        inner = pc.utf8_slice_codeunits(bare, 1, -1)
        for hidden, shown in (('""', '"'), (HIDDEN_SEPARATOR, self.separator), (HIDDEN_BREAK, "\n")):
            inner = pc.replace_substring(inner, hidden, shown)
        return pc.if_else(is_quoted, inner, cells)

    def names(self, cells: pa.Array) -> pa.Array:
        """Cells as ids or labels, for which spaces at the ends mean nothing."""
        return pc.utf8_trim_whitespace(self.unquoted(cells))

    def ids(self, cells: pa.Array) -> pd.Index:
        """The ids in a column."""
        names = self.names(cells)
        if (blank := pc.index(names, "").as_py()) >= 0:
            raise FileFormatError(f"line {self.lines[blank]:,} has no id.")
        return pd.Index(names.to_pandas())

    def numbers(self, numerals: Numerals, has_ids: bool) -> tuple[pd.Index | None, Floats, Integers]:
        """The ids in the first column, all the numbers after them, and how many each row has."""
        counts = np.zeros(len(self), np.int64)
        ids, rest, has_numbers = None, self, np.ones(len(self), bool)
        if has_ids:
            parts = self.split(1)
            ids, has_numbers = self.ids(column(parts, 0)), widths(parts) > 1
            rest = replace(self, texts=pc.list_slice(parts, 1).flatten())
        cells = rest.split()
        counts[has_numbers] = widths(cells)
        return ids, numerals.read(cells.flatten(), lambda at: np.repeat(self.lines, counts)[at]), counts

    def without_margin(self, columns: int) -> "Rows":
        """The rows of a table that starts after some empty columns."""
        margin = f"^[{self.separator}]{{{columns}}}"
        return replace(self, texts=pc.replace_substring_regex(self.texts, margin, "")) if columns else self

    def led_by(self, position: int, skip: int) -> "Rows":
        """The rows with one column moved to the front, and without their first `skip` columns."""
        cells = self.split(position + 1)
        parts = [column(cells, position)]
        if skip < position:
            parts.append(pc.binary_join(pc.list_slice(cells, skip, position), self.separator))
        parts.append(pc.if_else(widths(cells) > position + 1, column(cells, position + 1), None))
        texts = pc.binary_join_element_wise(*parts, self.separator, null_handling="skip")
        return replace(self, texts=texts).trimmed()

    def trimmed(self) -> "Rows":
        """Without the blank rows, and the empty cells that end a row."""
        if self.separator == SPACES:
            rows = replace(self, texts=(filled := pc.ascii_trim_whitespace(self.texts)))
        else:
            filled = pc.ascii_rtrim(self.texts, f"{self.separator} \t")
            padded = holds(pc.ends_with(pc.ascii_rtrim(self.texts, " "), self.separator))
            texts = pc.if_else(padded, filled, self.texts) if padded.any() else self.texts
            rows = replace(self, texts=texts, padded=padded | self.padded)
        is_filled = pc.binary_length(filled).to_numpy() > 0
        return rows if is_filled.all() else rows[is_filled]


def widths(cells: pa.ListArray) -> Integers:
    counts: Integers = cells.value_lengths().to_numpy()
    return counts


def column(cells: pa.ListArray, position: int) -> pa.Array:
    """One cell of each row, empty where the row is too short."""
    at = pa.array(cells.offsets.to_numpy()[:-1] + position, mask=widths(cells) <= position)
    return cells.values.take(at).fill_null("")


def holds(test: pa.Array) -> Mask:
    mask: Mask = test.to_numpy(zero_copy_only=False)
    return mask


def read_rows(runs: Iterator[Run], format: str | None, separator: str | None) -> Iterator[Rows]:
    first, runs = peek(runs)
    separator = separator or _separator(first.text, _SEPARATORS.get(format or "", "\t;,|"))
    quotes = Quotes(separator)
    for run in whole_records(runs, quotes.unfinished):
        if rows := _split_lines(quotes.hide(run), separator):
            yield rows


def _split_lines(run: Run, separator: str) -> Rows:
    texts = pc.split_pattern(pa.array([run.text[:-1]]), "\n").flatten()
    lines = run.line + np.arange(len(texts))
    if HIDDEN_BREAK in run.text:
        lines[1:] += np.cumsum(pc.count_substring(texts, HIDDEN_BREAK).to_numpy())[:-1]
    return Rows(lines, texts, np.zeros(len(texts), bool), separator).trimmed()


def _separator(text: str, candidates: str) -> str:
    """The candidate that the most lines have, and then the one that they have most evenly."""
    found = re.finditer(r"(?m)^(?!#|\s*?$).+", re.sub(r'"[^"]*"', "_", text[: _HEAD_LENGTH << 6]))
    lines = [line[0] for line in islice(found, 100)] or [text]
    counts = {each: [line.count(each) for line in lines if each in line] for each in candidates}
    best = max(counts, key=lambda each: (len(counts[each]), max(Counter(counts[each]).values(), default=0)))
    is_usual = 2 * len(counts[best]) >= len(lines) or (len(counts[best]) > 1 and best in lines[0] + lines[-1])
    return best if is_usual or candidates in _SEPARATORS.values() else SPACES
