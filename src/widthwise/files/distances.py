"""Read a file of distances, in whichever form it is."""

import os
from collections.abc import Iterator

import numpy as np
import pandas as pd

from widthwise.files import npy
from widthwise.files.errors import FileFormatError
from widthwise.files.fasta import is_fasta
from widthwise.files.headers import find_table
from widthwise.files.id_column import ids_first
from widthwise.files.matrix import read_matrix
from widthwise.files.pairs import is_pairs, read_pairs
from widthwise.files.phylip import is_phylip, read_phylip
from widthwise.files.source import format_name, opened
from widthwise.files.text import peek

FORMATS = ("table", "bare", "pairs", "phylip", "mash", "csv", "tsv", "xlsx", "qza", "npy")


def read_distances(path: str | os.PathLike[str], format: str | None = None) -> pd.DataFrame:
    """Read a labelled table, a sheet, a .qza, PHYLIP, pairs, a .npy file or bare numbers.

    The form is recognised from the content; `format`, one of `FORMATS`, overrides that. The result has text
    ids on both axes. A row is the item judged, and a missing distance is NaN. If rows and columns have the
    same ids, they are in the same order. A .npy matrix stays memory-mapped.

    A damaged or ambiguous file raises `FileFormatError`, and one too large for memory `TooLargeError`.
    """
    [table] = _read(path, format, whole=True)
    return table


def read_distance_blocks(path: str | os.PathLike[str], format: str | None = None) -> Iterator[pd.DataFrame]:
    """`read_distances` in runs of rows, for a table larger than memory. Columns keep the file's order.

    Triangles, PHYLIP and pairs come in one piece, since no row of theirs is complete before the last line.
    """
    return _read(path, format, whole=False)


def _read(path: str | os.PathLike[str], format: str | None, whole: bool) -> Iterator[pd.DataFrame]:
    format = format_name(format, FORMATS)
    with opened(path, format) as content:
        if isinstance(content, np.ndarray):
            matrix = npy.as_distances(content)
            yield from [matrix] if whole else npy.in_blocks(matrix)
            return
        first, runs = peek(content)
        if format == "phylip" or (format in (None, "mash") and is_phylip(first.text)):
            yield read_phylip(next(runs), runs)
            return
        if format is None and is_fasta(first.text):
            raise FileFormatError(
                "this is a FASTA file of sequences, not distances. Name a --metric for them."
            )
        table = find_table(runs, format)
        table = table if format == "bare" else ids_first(table, of_numbers=True)
        if format == "pairs" or (format not in ("table", "bare") and is_pairs(table)):
            yield read_pairs(table, reference_first=format == "mash")
        else:
            yield from read_matrix(table, format, whole)
