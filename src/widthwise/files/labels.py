"""Read a file of labels."""

import os

import pandas as pd


def read_labels(
    path: str | os.PathLike[str], label_column: str | None = None, group_column: str | None = None
) -> pd.DataFrame:
    table = pd.read_csv(path, sep=None, engine="python", dtype=str)
    table = table.set_index(table.columns[0])
    labels = pd.DataFrame({"label": table[label_column or table.columns[0]]})
    return labels.assign(group=table[group_column]) if group_column else labels
