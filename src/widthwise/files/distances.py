"""Read a file of distances."""

import os
from collections.abc import Iterator

import pandas as pd

FORMATS = ("table", "bare", "phylip", "pairs", "npy")


def read_distances(path: str | os.PathLike[str], format: str | None = None) -> pd.DataFrame:
    table = pd.read_csv(path, sep=None, engine="python", dtype=str, keep_default_na=False)
    return table.set_index(table.columns[0]).astype(float)


def read_distance_blocks(path: str | os.PathLike[str], format: str | None = None) -> Iterator[pd.DataFrame]:
    yield read_distances(path, format)
