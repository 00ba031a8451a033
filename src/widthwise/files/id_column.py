"""Which column of a table holds the ids.

The first does, unless it plainly holds something else: the row numbers that R and pandas put before every
table, the labels of 'label,id', or the measurements of 'x,y,id'.
"""

from collections.abc import Collection

from widthwise.files.headers import Table, names_column, names_ids
from widthwise.files.numerals import is_number, is_text, is_whole


def ids_first(table: Table, of_numbers: bool, reserved: Collection[str] = ()) -> Table:
    """`of_numbers` says that only the ids may be text. The columns named in `reserved` are not ids."""
    names, side = table.names(True), table.column(0)
    if not side or (names[0] and names_ids(names[0])):
        return table
    named = [
        at
        for at, name in enumerate(names)
        if name and name not in reserved and names_ids(name) and _could_be_ids(table.column(at))
    ]
    if not names[0]:
        if len(names) < 3 or not all(map(is_whole, side)):
            return table
        if of_numbers and any(map(is_text, table.column(1))) and not any(map(is_number, table.column(1))):
            return table.led_by(1, skip=1)
        return table.led_by(named[0], skip=1) if named else table
    if len(named) != 1:
        return table
    if of_numbers:
        is_measured = not all(map(is_whole, side)) or names[named[0]].lower() == "id"
        return table.led_by(named[0], skip=0) if is_measured and all(map(is_number, side)) else table
    return table.led_by(named[0], skip=0) if names_column(names[0]) else table


def _could_be_ids(cells: list[str]) -> bool:
    """A few repeats are a fault to report; many mean a column of subjects."""
    has_fractions = any(is_number(cell) and not is_whole(cell) for cell in cells)
    return 4 * len(set(cells)) > 3 * len(cells) and not has_fractions
