"""Strings in a table: ids in the first column and text in another, or one string a line.

Among several columns, the strings are in the only one that holds text, or in the only one that is called
text, string, sequence, seq or smiles. A string is kept as it is written, spaces included, and is never
missing.
"""

import re
import warnings
from collections.abc import Iterator

import pandas as pd
import pyarrow.compute as pc

from widthwise._text import a_few, quoted
from widthwise.files.delimited import column, widths
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import Table, names_column, names_ids, text_header
from widthwise.files.numerals import is_text
from widthwise.files.quotes import SPACES
from widthwise.files.text import Run
from widthwise.space.ids import numbered

_NAMES = ("text", "string", "sequence", "seq", "smiles")
_LINES_ADVICE = "If each line is one string, pass --format bare."


def read_lines(runs: Iterator[Run]) -> Iterator[pd.Series]:
    """Every line that is not blank, numbered from 0."""
    done = 0
    for run in runs:
        if lines := [line for line in run.text.split("\n") if line.strip()]:
            yield pd.Series(lines, numbered(len(lines), done))
            done += len(lines)


def lone_column_separator(text: str, format: str | None) -> str | None:
    """A comma if the text is a CSV of one named column, whose own spaces and semicolons part nothing."""
    header = re.match(r"(\w+)\n(?!1 |.*\t)", text)  # Otherwise R's row names follow.
    return "," if header and _heads_strings(header[1], format) else None


def read_strings(table: Table, format: str | None) -> Iterator[pd.Series]:
    lengths = {len(row.cells) for row in table.head[table.lacks_corner :]}
    if lengths == {1}:
        yield from _single_column(table, format)
        return
    if table.separator == SPACES and lengths != {2} and not table.head[0].is_quoted:
        raise FileFormatError(f"no tab, comma or semicolon parts the ids from the strings. {_LINES_ADVICE}")
    has_header = format == "table" or text_header(table)
    if has_header is None:
        raise FileFormatError(
            f"the first row, which starts with {quoted(table.first[0])}, may be a header or an item. Give "
            f"the file a header whose first cell is 'id'. {_LINES_ADVICE}"
        )
    names = table.names(has_header)
    position, is_spaced = _text_column(table, names, has_header), None
    for rows in table.body(has_header):
        cells = rows.cells(len(names))
        if (short := (widths(cells) <= position) & ~rows.padded).any():
            raise FileFormatError(f"line {rows.lines[short][0]:,} ends before its string.")
        texts = column(cells, position)
        if is_spaced is None:  # Whether a space follows every separator.
            is_spaced = pc.all(pc.match_substring_regex(texts, '^[ "]')).as_py()
        texts = pc.replace_substring_regex(texts, "^ ", "") if is_spaced else texts
        yield rows.unquoted(texts).to_pandas().set_axis(rows.ids(column(cells, 0)))


def _single_column(table: Table, format: str | None) -> Iterator[pd.Series]:
    if names_ids(table.first[0]) and format != "table":
        raise FileFormatError(f"the only column is {quoted(table.first[0])}. {_LINES_ADVICE}")
    done, has_header = 0, _heads_strings(table.first[0], format)
    if not has_header and re.fullmatch(r"[A-Za-z][a-z_.]*", table.first[0]):
        warnings.warn(
            f"The first line, {quoted(table.first[0])}, is read as the item '0'. Pass --format table if it "
            "is a header, or --format bare if it is not.",
            stacklevel=2,
        )
    for rows in table.body(has_header, has_comments=False):
        yield rows.unquoted(column(rows.cells(1), 0)).to_pandas().set_axis(numbered(len(rows), done))
        done += len(rows)


def _heads_strings(cell: str, format: str | None) -> bool:
    """pandas calls a column without a name 0."""
    return format == "table" or names_column(cell) or cell == "0"


def _text_column(table: Table, names: list[str], has_header: bool) -> int:
    rows = [row.cells for row in table.head[has_header:]]
    columns = [at for at, name in enumerate(names) if name and at]
    with_text = [at for at in columns if any(is_text(cell) for row in rows for cell in row[at : at + 1])]
    for candidates in (columns, [at for at in columns if names[at].lower() in _NAMES], with_text):
        if len(candidates) == 1:
            return candidates[0]
    raise FileFormatError(
        "a string metric needs ids in the first column and one column of text, or one that is called 'text'. "
        f"After the ids come {a_few(names[1:]) or 'none'}."
    )
