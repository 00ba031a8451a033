"""Label files: a table or a sheet with ids in its first column.

Ids, labels and groups are text. A label is missing if it is absent, blank or an unquoted NA. Without a
header, the columns are called 1, 2, 3...
"""

import os

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from widthwise._text import a_few, quoted
from widthwise.files.delimited import Rows, column
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import find_table, text_header
from widthwise.files.id_column import ids_first
from widthwise.files.ids import unique_ids
from widthwise.files.source import opened


def read_labels(
    path: str | os.PathLike[str], label_column: str | None = None, group_column: str | None = None
) -> pd.DataFrame:
    """A table indexed by id, with the column `label`, and `group` if `group_column` names one.

    `label_column` can be left out where only one column could hold the labels.
    """
    with opened(path) as content:
        if isinstance(content, np.ndarray):
            raise FileFormatError("labels need a table with ids in its first column, not a .npy array.")
        named = {name for name in (label_column, group_column) if name and not name.isdigit()}
        table = ids_first(find_table(content), of_numbers=False, reserved=named)
        # Where nothing tells, the first row is kept: a header is then one more id that no item has.
        has_header = bool(named & set(table.first) or text_header(table))
        names = table.names(has_header)
        columns = {at: name for at, name in enumerate(names) if name and at}
        wanted = {} if group_column is None else {"group": _position(group_column, columns)}
        label = _only_column(columns, wanted) if label_column is None else _position(label_column, columns)
        wanted = {"label": label, **wanted}
        labels = pd.concat(_read_block(rows, len(names), wanted) for rows in table.body(has_header))
        return labels.set_axis(unique_ids(labels.index))


def _position(name: str, columns: dict[int, str]) -> int:
    """The column with this name, or else with this name in another letter case."""
    found = [at for at, each in columns.items() if each == name] or [
        at for at, each in columns.items() if each.casefold() == name.strip().casefold()
    ]
    if len(found) != 1:
        raise FileFormatError(
            f"{'several columns are' if found else 'no column is'} called {quoted(name)}. The columns beside "
            f"the ids are {a_few(columns.values(), 50) or 'unnamed'}."
        )
    return found[0]


def _only_column(columns: dict[int, str], taken: dict[str, int]) -> int:
    candidates = {at: name for at, name in columns.items() if at not in taken.values()}
    if not candidates:
        raise FileFormatError("a label file needs ids in its first column, and labels in another.")
    if len(candidates) > 1:
        raise FileFormatError(
            f"several columns could hold the labels: {a_few(candidates.values(), 50)}. Name one with "
            "--label-column."
        )
    return next(iter(candidates))


def _read_block(rows: Rows, width: int, wanted: dict[str, int]) -> pd.DataFrame:
    cells = rows.cells(width)
    texts = {name: _texts(rows, column(cells, at)).to_pandas() for name, at in wanted.items()}
    return pd.DataFrame(texts).set_axis(rows.ids(column(cells, 0)))


def _texts(rows: Rows, cells: pa.Array) -> pa.Array:
    names = rows.names(cells)
    is_missing = pc.or_(pc.equal(pc.utf8_trim_whitespace(cells), "NA"), pc.equal(names, ""))
    return pc.if_else(is_missing, pa.scalar(None, pa.string()), names)
