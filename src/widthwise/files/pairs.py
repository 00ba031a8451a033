"""Pair files, as mothur, `mash dist` and `snp-dists -m` write them.

A line is an id, an id, their distance, and perhaps more columns. Lines come in any order, and a header is
allowed. A pair that is given one way round holds both ways. An absent self-pair is 0; any other absent pair
is missing. The first id is the row, except in Mash's files, which give the reference first and end in a count
of shared hashes such as 41/1000. Each of some items against each of some others makes a rectangle.
"""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from widthwise._memory import require_memory
from widthwise._text import counted, quoted
from widthwise._types import Floats, Integers
from widthwise.files.delimited import Rows, column, widths
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import Table, names_ids
from widthwise.files.matrix import is_hollow, require_square
from widthwise.files.numerals import Numerals, is_number, is_text, is_whole

_DISTANCE_NAME = re.compile(r"(?i)(.*[ _.-])?(dist|distance|dissimilarity|similarity|value|score|snps?)")


def is_pairs(table: Table) -> bool:
    """Whether the second column holds ids. Whole numbers may be ids or distances, so more must show it."""
    first, has_header = table.first, _has_header(table)
    rows = table.below if has_header else [first, *table.below]
    if not rows or min(map(len, rows)) < 2 or max(len(first), len(rows[-1])) < 3 or not first[0]:
        return False
    if _is_mash(table):
        return True
    if 2 * sum(is_text(row[1]) for row in rows) > len(rows):
        return any(is_number(cell) for row in rows for cell in row[2:3])
    if table.lacks_corner or not all(is_whole(row[1]) or is_text(row[1]) for row in rows):
        return False
    if has_header and len(first) <= 5 and _DISTANCE_NAME.fullmatch(first[2]):
        return True
    if is_text(first[0]) and (not has_header or (names_ids(first[0]) and not names_ids(first[1]))):
        return False
    return all(len(row) == 3 and is_whole(row[0]) for row in rows) and _are_numbered_pairs(rows, has_header)


def read_pairs(table: Table, reference_first: bool = False) -> pd.DataFrame:
    numerals, codes = Numerals(table.separator), dict[str, int]()
    blocks, count = [], 0
    for rows in table.body(_has_header(table)):
        count += len(rows)
        require_memory(16 * count, f"A file of more than {count:,} pairs")
        blocks.append(_read_block(rows, numerals, codes))
    is_mash = reference_first or _is_mash(table)
    blocks = [(pairs[:, ::-1] if is_mash else pairs, values) for pairs, values in blocks]
    ids = pd.Index(list(codes))
    used = np.zeros((2, len(ids)), bool)
    for pairs, _ in blocks:
        used[0, pairs[:, 0]] = used[1, pairs[:, 1]] = True
    height, width = map(int, used.sum(axis=1))
    is_complete = count >= height * width and count > 1 and (used[0] != used[1]).any()
    if is_complete or (is_mash and not used.all(axis=0).any()):
        require_memory(8 * height * width, f"A table of {height:,} by {width:,} distances")
        matrix, places = np.full((height, width), np.nan), used.cumsum(axis=1) - 1
        blocks = [(places[[0, 1], pairs], values) for pairs, values in blocks]
        return _filled(matrix, blocks, ids[used[0]], ids[used[1]])
    require_square(len(ids))
    matrix = np.full((len(ids), len(ids)), np.nan)
    np.fill_diagonal(matrix, 0)
    for pairs, values in blocks:
        matrix[pairs[:, 1], pairs[:, 0]] = values
    return _filled(matrix, blocks, ids, ids)


def _read_block(rows: Rows, numerals: Numerals, codes: dict[str, int]) -> tuple[Integers, Floats]:
    """The pairs as numbers, which `codes` gives out as new ids appear, and their distances."""
    cells = rows.split(3)
    if (short := widths(cells) < 3 - rows.padded).any():
        raise FileFormatError(
            f"line {rows.lines[short][0]:,} has {counted(widths(cells)[short][0], 'cell')}, but a "
            "pair needs two ids and a distance."
        )
    both = cells.values.take(pa.array((cells.offsets.to_numpy()[:-1, None] + [0, 1]).ravel()))
    both = both.dictionary_encode()
    names, pairs = rows.names(both.dictionary).to_pylist(), both.indices.to_numpy().reshape(-1, 2)
    if "" in names:
        raise FileFormatError(f"line {rows.lines[np.argmax(pairs == names.index('')) // 2]:,} has no id.")
    known = np.array([codes.setdefault(name, len(codes)) for name in names], np.int32)
    return known[pairs], numerals.read(column(cells, 2), lambda at: rows.lines[at])


def _filled(
    matrix: Floats, blocks: list[tuple[Integers, Floats]], rows: pd.Index, columns: pd.Index
) -> pd.DataFrame:
    for pairs, values in blocks:
        matrix[pairs[:, 0], pairs[:, 1]] = values
    for pairs, values in blocks:
        kept = matrix[pairs[:, 0], pairs[:, 1]]
        if (differs := (kept != values) & ~(np.isnan(kept) & np.isnan(values))).any():
            at = differs.argmax()
            raise FileFormatError(
                f"the distance from {quoted(rows[pairs[at, 0]])} to {quoted(columns[pairs[at, 1]])} is given "
                f"twice, as {values[at]} and as {kept[at]}."
            )
    return pd.DataFrame(matrix, rows, columns, copy=False)


def _has_header(table: Table) -> bool:
    """Text in the third column, unless it is a flawed distance between ids that come again."""
    ids_below = {cell for row in table.below for cell in row[:2]}
    return any(map(is_text, table.first[2:3])) and not ids_below.issuperset(table.first[:2])


def _is_mash(table: Table) -> bool:
    return any(re.fullmatch(r"\d+/\d+", cell) for cell in table.head[-1].cells[4:5])


def _are_numbered_pairs(rows: list[list[str]], has_header: bool) -> bool:
    """Tell pairs of numbered items from three columns of a table."""
    firsts, seconds = {row[0] for row in rows}, {row[1] for row in rows}
    if len({(row[0], row[1]) for row in rows}) < len(rows) and not has_header:
        return all(not is_whole(row[2]) for row in rows)
    if has_header:
        return len(firsts) < len(rows) and not firsts.isdisjoint(seconds) and len(rows) > 2
    if len(rows) in (3, 4) and is_hollow(rows[-3:]):  # A matrix of three, perhaps under its ids.
        return False
    if len(rows) == 3 and rows == list(map(list, zip(*rows, strict=True))):
        return False
    size = len(firsts | seconds)
    is_triangle = len({frozenset(row[:2]) for row in rows if row[0] != row[1]}) == size * (size - 1) // 2
    has_fractions = not all(is_whole(row[2]) for row in rows)
    if len(rows) > 2 and (
        is_triangle or has_fractions or 3 * min(len(firsts), len(seconds)) <= len(rows) > 5
    ):
        return True
    raise FileFormatError(
        "each line may be two numbered items and their distance, or three distances. Pass --format pairs "
        "for the first or --format bare for the second."
    )
