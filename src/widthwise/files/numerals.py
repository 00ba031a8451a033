"""Cells into numbers, each rounded correctly, so that a float that was written in full comes back exactly.

A comma is a decimal mark, unless it stands beside decimal points or could as well separate thousands.
"""

import re
from collections.abc import Callable
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from widthwise._text import quoted
from widthwise._types import Floats
from widthwise.files.errors import FileFormatError
from widthwise.files.quotes import HIDDEN_SEPARATOR

MISSING = ["", "-", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None"]
_NUMBER = r"(?i)^[+-]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity|nan)$"
_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"


def is_number(cell: str) -> bool:
    return re.match(_NUMBER, cell) is not None


def is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit()


def has_whole_value(cell: str) -> bool:
    """However it is spelt: 3, -1 or 2.00e+00."""
    return is_number(cell) and float(cell.replace(",", ".")).is_integer()


def is_zero(cell: str) -> bool:
    return "0" in cell and not cell.strip("-+0.,eE")


def is_text(cell: str) -> bool:
    """Whether a cell holds neither a number nor a sign that one is missing."""
    return not (cell in MISSING or is_number(cell))


class Numerals:
    """Reads the numbers of one file, and remembers its decimal mark."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self._has_commas = False

    def read(self, cells: pa.Array, line_of: Callable[[int], int]) -> Floats:
        """`line_of` gives the line of a cell from its position."""
        if not self._has_commas:
            with suppress(pa.ArrowInvalid):
                if len(cells) > 1000:  # A cast is slow to fail, so try the two ends first.
                    _floats(pa.concat_arrays([cells[:100], cells[-100:]]))
                return _floats(cells)
        cells = pc.ascii_trim(cells, ' \t"')
        cells = pc.if_else(pc.is_in(cells, pa.array(MISSING)), "nan", cells)
        if self._separator == ",":
            cells = pc.replace_substring(cells, HIDDEN_SEPARATOR, ",")
        if self._has_commas or pc.any(pc.match_substring(cells, ",")).as_py():
            self._require_decimal_commas(cells, line_of)
        with suppress(pa.ArrowInvalid):
            return _floats(pc.replace_substring(cells, ",", ".") if self._has_commas else cells)
        at = pc.index(pc.match_substring_regex(cells, _NUMBER), False).as_py()
        raise FileFormatError(f"line {line_of(at):,} has {quoted(cells[at].as_py())}, which is not a number.")

    def _require_decimal_commas(self, cells: pa.Array, line_of: Callable[[int], int]) -> None:
        points = pc.match_substring(cells, ".")
        advice = "Save the numbers with one decimal mark and no thousands separator."
        if self._has_commas:
            _refuse_first(cells, points, line_of, f"has a point, but other numbers have commas. {advice}")
            return
        commas = pc.match_substring(cells, ",")
        if pc.any(points).as_py():
            _refuse_first(cells, commas, line_of, f"has a comma, but the file has decimal points. {advice}")
        if self._separator != ";" and pc.match_substring_regex(cells, _THOUSANDS).equals(commas):
            _refuse_first(cells, commas, line_of, f"may have a decimal comma or a thousands comma. {advice}")
        self._has_commas = True


def _floats(cells: pa.Array) -> Floats:
    values: Floats = cells.cast(pa.float64()).to_numpy()
    return values


def _refuse_first(cells: pa.Array, faulty: pa.Array, line_of: Callable[[int], int], cause: str) -> None:
    if (at := pc.index(faulty, True).as_py()) >= 0:
        raise FileFormatError(f"line {line_of(at):,} has {quoted(cells[at].as_py())}, which {cause}")
