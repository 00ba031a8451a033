"""PHYLIP's distance format, which `mash triangle` also writes.

The first line counts the items. Then each row is a name and its distances: all of them, or the lower or upper
triangle, with or without the diagonal. A row may wrap. A name ends at the first space or the first tab, or
fills ten columns, where it may hold spaces and touch the first number. -1 means that no distance could be
computed.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from widthwise._text import counted, quoted
from widthwise._types import Floats
from widthwise.files.errors import FileFormatError
from widthwise.files.ids import unique_ids
from widthwise.files.matrix import mirror, require_square
from widthwise.files.numerals import Numerals, is_number, is_text, is_zero
from widthwise.files.text import Run, whole_records

_COUNT = re.compile(r"(?:[ \t]*+(?:#.*)?\n)*+[ \t]*([1-9][0-9]{0,17})(?:[ \t]*+\n)++(?=([ \t]*)(\S*))")
_NUMBER = r"[-+]?\.?[0-9][-+.0-9eE]*+\s"
_ROWS_TRIED = 30
_LONGEST_NAME = 1000

# The columns that a row holds, from its position and the number of items.
_Span = Callable[[int, int], range]
_SPANS: list[_Span] = [
    lambda row, size: range(size),
    lambda row, size: range(row),
    lambda row, size: range(row + 1),
    lambda row, size: range(row + 1, size),
    lambda row, size: range(row, size),
]


class _Row(NamedTuple):
    line: int
    text: str


def is_phylip(text: str) -> bool:
    return _COUNT.match(text) is not None


def read_phylip(first: Run, rest: Iterator[Run]) -> pd.DataFrame:
    count = _COUNT.match(first.text)
    if count is None:
        raise FileFormatError(
            "a PHYLIP file starts with a line that counts its items, and then has their rows."
        )
    size = int(count[1])
    require_square(size)
    body = Run(first.line + count[0].count("\n"), first.text[count.end() :])
    blocks = _rows(chain([body], rest), indent=count[2], first_name=count[3])
    head = next(blocks)
    while len(head) < _ROWS_TRIED and (more := next(blocks, None)) is not None:
        head += more
    span, ten_first = _form(head[:_ROWS_TRIED], size)

    matrix, numerals, names = np.zeros((size, size)), Numerals(" "), list[str]()
    for row in chain(head, chain.from_iterable(blocks)):
        if len(names) == size:
            raise FileFormatError(
                f"line {row.line:,} comes after the {counted(size, 'row')} that were counted."
            )
        columns = span(len(names), size)
        name, cells = _name_and_cells(row, len(columns), ten_first)
        matrix[len(names), columns.start : columns.stop] = _numbers(row, cells, numerals)
        names.append(name)
    if len(names) < size:
        raise FileFormatError(
            f"the first line counts {size:,} items, but the file ends after {len(names):,}."
        )
    if len(span(0, size)) < size or len(span(size - 1, size)) < size:
        mirror(matrix if span(size - 1, size).start == 0 else matrix.T)
    ids = unique_ids(names)
    return pd.DataFrame(matrix, ids, ids, copy=False)


def _rows(runs: Iterator[Run], indent: str, first_name: str) -> Iterator[list[_Row]]:
    """Rows with their wrapped lines, which start with a number that is indented or cannot be a name."""
    wrapped = rf"[ \t]*+\n|{indent}[ \t]++{_NUMBER}"
    if not is_number(first_name):
        wrapped += rf"|[ \t]*+(?=[-0-9]*+\.){_NUMBER}"
    row_break = re.compile(rf"\n(?!{wrapped}|\Z)")

    def last_row(text: str) -> int:
        at = len(text)
        while (at := text.rfind("\n", 0, at)) >= 0 and not row_break.match(text, at):
            pass
        return at + 1

    for line, text in whole_records(runs, last_row):
        rows = []
        for row in row_break.split(text):
            rows.append(_Row(line, row))
            line += row.count("\n") + 1
        yield [row for row in rows if row.text.strip()]


def _cuts(text: str, ten_first: bool) -> Iterator[tuple[str, pa.Array]]:
    """Each way to part a row's name from its cells."""
    first_word = text.split(maxsplit=1)[0]
    is_only_a_name = is_text(text.rsplit(maxsplit=1)[-1]) and len(text) < _LONGEST_NAME
    tab = len(text) if is_only_a_name and "\t" not in text else text.find("\t", 1, _LONGEST_NAME)
    ends = [text.index(first_word) + len(first_word), tab, 10]
    for end in reversed(ends) if ten_first else ends:
        name, numbers = text[:end].strip(), text[end:].strip()
        if end > 0 and name and not re.search(r"\s[0-9]+\.[0-9]|\n", name):
            cells = pc.ascii_split_whitespace(pa.array([numbers] if numbers else [], pa.string())).flatten()
            yield name, cells


def _numbers(row: _Row, cells: pa.Array, numerals: Numerals) -> Floats:
    values = numerals.read(cells, lambda _: row.line)
    return np.where(values == -1, np.nan, values)


def _fits(cells: pa.Array, count: int) -> bool:
    return len(cells) == count and not (count and is_text(cells[0].as_py()))


def _name_and_cells(row: _Row, count: int, ten_first: bool) -> tuple[str, pa.Array]:
    for name, cells in _cuts(row.text, ten_first):
        if _fits(cells, count):
            return name, cells
    name, *words = row.text.split()
    found = next((f"has {quoted(word)}" for word in words if is_text(word)), f"has {len(words):,}")
    raise FileFormatError(
        f"the row of {quoted(name)} on line {row.line:,} needs {counted(count, 'number')}, but {found}."
    )


def _form(rows: list[_Row], size: int) -> tuple[_Span, bool]:
    """The shape of the matrix, and whether to try ten-column names first.

    A name such as 'Strain 1' can pass for a name and a number. So among the forms that fit the most rows, the
    best has distinct names and zeros on its diagonal.
    """
    cuts = {
        ten_first: [list(_cuts(row.text, ten_first)) for row in rows[:size]] for ten_first in (False, True)
    }

    def merit(form: tuple[_Span, bool]) -> tuple[int, int, int]:
        span, ten_first = form
        names, diagonal = [], []
        for at, ways in enumerate(cuts[ten_first]):
            columns = span(at, size)
            for name, cells in islice((way for way in ways if _fits(way[1], len(columns))), 1):
                names.append(name)
                diagonal += [cells[columns.index(at)].as_py()] if at in columns else []
        is_hollow = all(map(is_zero, diagonal))
        return len(names), len(set(names)), bool(diagonal) * (1 if is_hollow else -1)

    return max(product(_SPANS, (False, True)), key=merit)
