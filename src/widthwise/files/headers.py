"""Where a table starts, and whether its first row is a header.

Above a table there may be # comments, a title, or notes such as "Exported,2024-05-01". Its corner is empty
or holds a name for the ids, which may start with #. R leaves the corner out, so its header is one cell short.
NumPy writes its header as a comment. Below the header, a row is a comment if it starts with "# " or "#q2:",
or is one cell that starts with #.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

import pyarrow.compute as pc

from widthwise.files.delimited import Row, Rows, holds, read_rows
from widthwise.files.errors import FileFormatError
from widthwise.files.numerals import is_number, is_text
from widthwise.files.quotes import SPACES
from widthwise.files.text import Run, peek

_ID_NAME = re.compile(
    r"#?(|.*[a-z]I[Dd]|(?i:(.*[ _.-])?(ids?|names?)|(sample|item|seq|feature|row|file)[ _.-]?(id|names?)?"
    r"|samples|identifier|accession|index|query|patient|subject|specimen|strain|isolate|unnamed: 0))"
)
_COLUMN_NAME = re.compile(
    r"(?i)(.*[ _.-])?(label|class|category|group|target|type|outcome|status|text|string|sequence|seq|smiles"
    r"|word|message|value|diagnosis|condition|species|site|treatment|phenotype|language|sentence|review"
    r"|tweet|comment|content|description|title|dna|protein|peptide)(e?s)?"
)
_MOST_NOTES = 12


@dataclass(frozen=True)
class Table:
    """A table's first rows, its header among them if it has one, and the rows of the whole file."""

    head: list[Row]
    separator: str
    _runs: Iterator[Rows]
    _id_column: int = 0
    _skipped_columns: int = 0

    @property
    def first(self) -> list[str]:
        return self.head[0].cells

    @property
    def below(self) -> list[list[str]]:
        return [row.cells for row in self.head[1:]]

    @property
    def lacks_corner(self) -> bool:
        """Whether the first row is a header as R writes it."""
        return _lacks_corner(self.head, self.separator)

    def names(self, has_header: bool) -> list[str]:
        """The names of all the columns, the first included. Without a header they are 1, 2, 3..."""
        if has_header:
            return ["", *self.first] if self.lacks_corner else self.first
        return [str(at + 1) for at in range(max(len(row.cells) for row in self.head))]

    def column(self, position: int) -> list[str]:
        """The cells below the first row."""
        return [row[position] for row in self.below if position < len(row)]

    def led_by(self, position: int, skip: int) -> "Table":
        """The table with one column moved to the front, and without its first `skip` columns."""
        rows = zip(self.head, [self.names(True), *self.below], strict=True)
        head = [
            row._replace(
                cells=[*(cells[position:][:1] or [""]), *cells[skip:position], *cells[position + 1 :]]
            )
            for row, cells in rows
        ]
        return replace(self, head=head, _id_column=position, _skipped_columns=skip)

    def body(self, has_header: bool, has_comments: bool = True) -> Iterator[Rows]:
        """The rows of data. They can be read once."""
        found = False
        for rows in self._runs:
            if rows.lines[0] <= self.head[0].line:
                rows = rows[rows.lines >= self.head[0].line + has_header]
            rows = _without_comments(rows) if has_comments else rows
            if rows := rows.led_by(self._id_column, self._skipped_columns) if self._id_column else rows:
                found = True
                yield rows
        if not found:
            raise FileFormatError("the file has a header and no rows of data.")


def find_table(runs: Iterator[Run], format: str | None = None, separator: str | None = None) -> Table:
    rows, all_rows = peek(read_rows(runs, format, separator))
    comments = holds(pc.starts_with(rows.texts, "#"))
    rows = rows[max(0, int(comments.argmin()) - _MOST_NOTES // 2) :]
    head = rows.head()
    if margin := _margin(head):
        rows, all_rows = rows.without_margin(margin), (run.without_margin(margin) for run in all_rows)
        head = rows.head()
    start = _start(head, rows.separator)
    kept = set(_without_comments(rows[start + 1 : len(head)]).lines)
    top = (
        _commented_header(head[start - 1], head[start], rows.separator) if start and format != "bare" else []
    )
    return Table([*top, head[start], *(row for row in head if row.line in kept)], rows.separator, all_rows)


def names_ids(corner: str) -> bool:
    """Whether a cell is what stands above a column of ids."""
    return _ID_NAME.fullmatch(corner) is not None


def names_column(cell: str) -> bool:
    return _COLUMN_NAME.fullmatch(cell) is not None


def shape(cell: str) -> str:
    """What ids of one series have in common: 'L1S8' and 'L2S155' are both 'a9a9'."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


def text_header(table: Table) -> bool | None:
    """Whether the first row of a table of text is a header, or None if nothing shows it."""
    corner, below = table.first[0], table.below
    if names_ids(corner) or table.lacks_corner:
        return True
    is_like_the_ids = shape(corner) in {shape(row[0]) for row in below}
    recurs = any(
        first == cell for row in below for first, cell in zip(table.first[1:], row[1:], strict=False)
    )
    if recurs or ("9" in shape(corner) and (is_like_the_ids or not below)):
        return False
    if corner.startswith("#") or any(map(names_column, table.first)):
        return True
    return None if is_like_the_ids or not below or "9" in shape(corner) else True


def _margin(head: list[Row]) -> int:
    """How many empty columns precede the table. A title or a note may stand in them."""
    wide = [row for row in head if _filled(row) > 2 and not row.cells[0].startswith("#")]
    return min(
        len(list(takewhile(lambda cell: not cell, row.cells))) for row in wide + head[len(head) // 2 :]
    )


def _commented_header(comment: Row, first: Row, separator: str) -> list[Row]:
    """The header of `numpy.savetxt`, if the comment above a row of numbers has a name for each."""
    mark, *names = [*comment.cells[0].split(maxsplit=1), *comment.cells[1:]] or [""]
    if mark != "#" or not all(map(is_number, first.cells)) or any(" " in name for name in names):
        return []
    shapes = set(map(shape, names))
    is_sentence = separator == SPACES and not (len(shapes) == 1 and "9" in shapes.pop())
    fits = len(set(names)) == len(names) == len(first.cells) > 1
    # Like quotes, the mark shows that names such as 7 are not data.
    return [comment._replace(cells=names, is_quoted=True)] if fits and not is_sentence else []


def _start(head: list[Row], separator: str) -> int:
    """The position of the table's first row."""
    rows = [at for at in range(len(head)) if not _is_comment(head[at:])]
    if not rows:
        raise FileFormatError("the file holds nothing but # comments.")
    notes: list[Row] = []
    for at in rows[:_MOST_NOTES]:
        row = head[at]
        if names_ids(row.cells[0]) or _heads_numbers(head[at:]):
            is_apart = bool(notes) and row.line > notes[-1].line + 1 and _filled(notes[-1]) <= 2
            is_wide = _filled(row) >= max(2, *map(_filled, head[at:]))
            if is_wide and (is_apart or all(_filled(note) < _filled(row) for note in notes)):
                return at
        if _lacks_corner(head[at:], separator) or (_filled(row) > 2 and any(map(is_number, row.cells))):
            break
        notes.append(row)
    return next((at for at in rows[:_MOST_NOTES] if not _is_title(head[at:], separator)), rows[0])


def _is_comment(rows: list[Row]) -> bool:
    corner = rows[0].cells[0]
    if not corner.startswith("#") or (names_ids(corner) and corner != "#" and not corner.startswith("# ")):
        return False
    if len(rows) == 1 or corner.startswith("# ") or len(rows[0].cells) != len(rows[1].cells):
        return True
    return rows[1].cells[0].startswith("#") or names_ids(rows[1].cells[0]) or _heads_numbers(rows[1:])


def _is_title(rows: list[Row], separator: str) -> bool:
    """A line of one cell, or a note of two that a blank line parts from a wider table."""
    row, widest = rows[0], max(map(_filled, rows))
    if _lacks_corner(rows, separator) or all(is_number(cell) for cell in row.cells if cell):
        return False
    if _filled(row) == 1:
        return widest > 1
    notes = list(takewhile(lambda note: _filled(note) <= 2 < widest, rows))
    return bool(notes) and rows[len(notes)].line > notes[-1].line + 1


def _lacks_corner(rows: list[Row], separator: str) -> bool:
    header, below = rows[0], rows[1:]
    if not below or below[0].line > header.line + 1 or names_ids(below[0].cells[0]) or not header.cells[0]:
        return False
    if not header.is_quoted and (names_ids(header.cells[0]) or separator not in ("\t", SPACES)):
        return False
    return all(len(row.cells) == len(header.cells) + 1 for row in below) and not _heads_numbers(below)


def _heads_numbers(rows: list[Row]) -> bool:
    """Whether a row of names stands above rows of numbers."""
    names, below = rows[0].cells[1:], [cell for row in rows[1:4] for cell in row.cells[1:]]
    return bool(names) and all(map(is_text, names)) and bool(below) and not any(map(is_text, below))


def _filled(row: Row) -> int:
    """How many cells hold something. The empty corner of a full header counts."""
    return len(row.cells) if all(row.cells[1:]) else sum(map(bool, row.cells))


def _without_comments(rows: Rows) -> Rows:
    if not holds(pc.starts_with(rows.texts, "#")).any():
        return rows
    return rows[~holds(pc.match_substring_regex(rows.texts, f"^#( |q2:|[^{rows.separator}]*$)"))]
