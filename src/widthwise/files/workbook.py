"""Spreadsheets: .xlsx, and also .xls and .ods.

The first visible sheet with more than one column is read as the tab-separated text that it would be saved
as, so every rule for text tables holds for sheets too. A formula counts as its stored result, and an error as
an empty cell.
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from widthwise._memory import require_memory
from widthwise._text import a_few, quoted
from widthwise.files.archive import open_member
from widthwise.files.errors import FileFormatError
from widthwise.files.text import Run, read_runs

XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,10})"')
_CELL_BYTES = 32  # Calamine holds every cell up to the last, filled or not.


def is_workbook(files: zipfile.ZipFile) -> bool:
    return bool({"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(files.namelist()))


def require_room(files: zipfile.ZipFile) -> None:
    """Refuse a workbook whose directory or stated range is more than memory holds."""
    size = sum(member.file_size for member in files.infolist())
    require_memory(size, f"A workbook that unpacks to {size:,} bytes", "Save the sheet as CSV.")
    for name in files.namelist():
        with open_member(files, name) as member:
            last = _LAST_CELL.search(member.read(4096))
        if last:
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last[1])))
            sheet = f"A sheet that reaches the cell {last[1].decode()}{int(last[2])}"
            require_memory(_CELL_BYTES * columns * int(last[2]), sheet, "Delete its unused rows and columns.")


def read_sheet(stream: IO[bytes]) -> Iterator[Run]:
    stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(stream)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except CalamineError as error:
        raise FileFormatError(f"this is not a readable workbook ({error}).") from None
    sheets = [sheet for sheet in sheets if sheet.width > 1] or [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise FileFormatError("the workbook holds no data.")
    if others := [sheet.name for sheet in sheets[1:]]:
        warnings.warn(f"Reading the sheet {quoted(sheets[0].name)}, and not {a_few(others)}.", stacklevel=2)
    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    # The empty cell at the end puts a tab in every line, even in a sheet of one column.
    csv.writer(text, "excel-tab").writerows([*map(_shown, row), ""] for row in sheets[0].iter_rows())
    table = text.detach()
    table.seek(0)
    return read_runs(table)


def _shown(cell: object) -> object:
    """A sheet stores the id 7 as 7.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
