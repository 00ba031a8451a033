"""Read a file of items."""

import os
from collections.abc import Iterator

import pandas as pd

ITEM_FORMATS = ("table", "bare", "fasta", "npy")


def read_items(
    path: str | os.PathLike[str], kind: str | None = None, format: str | None = None
) -> pd.DataFrame | pd.Series:
    table = pd.read_csv(path, sep=None, engine="python", dtype=str, keep_default_na=False)
    table = table.set_index(table.columns[0])
    return table.iloc[:, 0] if kind == "strings" else table.astype(float)


def read_item_blocks(
    path: str | os.PathLike[str], kind: str | None = None, format: str | None = None
) -> Iterator[pd.DataFrame | pd.Series]:
    yield read_items(path, kind, format)
