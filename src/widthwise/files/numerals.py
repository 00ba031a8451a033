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

MISSING = ["", "-", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None"]
_NUMBER = r"(?i)^[+-]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity|nan)$"
_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"


def is_number(cell: str) -> bool:
    return re.match(_NUMBER, cell) is not None


def is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit()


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

        def refuse_first(faulty: pa.Array, cause: str) -> None:
            if (at := pc.index(faulty, True).as_py()) >= 0:
                cell = cells[at].as_py()
                raise FileFormatError(f"line {line_of(at):,} has {quoted(cell)}, which {cause}")

        if not self._has_commas:
            with suppress(pa.ArrowInvalid):
                _floats(cells[:1000:7]), _floats(cells[-1000::7])  # A cast is slow to fail, so try a little.
                return _floats(cells)
        cells = pc.ascii_trim(cells, ' \t"')
        cells = pc.if_else(pc.is_in(cells, pa.array(MISSING)), "nan", cells)
        pointed = pc.replace_substring(cells, "\0", ",") if self._separator == "," else cells
        commas = pc.match_substring(pointed, ",")
        if self._has_commas or pc.any(commas).as_py():
            cells, advice = pointed, "Save the numbers without thousands separators."
            refuse_first(
                pc.match_substring(cells, "."), f"has a point, in a file whose numbers have commas. {advice}"
            )
            if not self._has_commas and self._separator != ";":
                grouped = pc.match_substring_regex(cells, _THOUSANDS)
                if grouped.equals(commas):
                    refuse_first(grouped, f"may have a decimal comma or a thousands comma. {advice}")
            self._has_commas = True
            pointed = pc.replace_substring(cells, ",", ".")
        try:
            return _floats(pointed)
        except pa.ArrowInvalid as error:
            refuse_first(pc.invert(pc.match_substring_regex(cells, _NUMBER)), "is not a number.")
            raise FileFormatError(error) from None


def _floats(cells: pa.Array) -> Floats:
    values: Floats = cells.cast(pa.float64()).to_numpy()
    return values
