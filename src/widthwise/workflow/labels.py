"""Labels joined to the data by id, and the slips that a join would hide."""

import warnings

import pandas as pd

from widthwise._text import a_few, counted
from widthwise.space.ids import numbered

_FEWEST_TO_JUDGE = 10


def join_labels(ids: pd.Index, labels: pd.DataFrame) -> pd.DataFrame:
    """A row of `labels` for each id. An item that has none gets a missing label."""
    _require_same_numbering(ids, labels.index)
    joined = labels.reindex(ids)
    if joined["label"].isna().all():
        if ids.isin(labels.index).any():
            raise ValueError("No item has a label: each is blank or NA.")
        raise ValueError(
            f"No id in the labels matches an id in the data. The data has {a_few(ids)}; the labels have "
            f"{a_few(labels.index)}."
        )
    for column in joined:
        _warn_of_respellings(joined[column].dropna(), column)
    return joined


def require_classes(labels: pd.Series) -> None:
    """Refuse a column of names or measurements."""
    sizes = labels.value_counts()
    alone = sizes.index[sizes == 1]
    if sizes.sum() >= _FEWEST_TO_JUDGE and 2 * len(alone) > sizes.sum():
        raise ValueError(
            f"These labels are not classes: {len(alone):,} of the {counted(sizes.sum(), 'labelled item')} "
            f"have one that no other item has, such as {a_few(alone, 3)}. Name another column with "
            "--label-column, or sort the values into a few classes."
        )


def _require_same_numbering(ids: pd.Index, label_ids: pd.Index) -> None:
    """Rows counted from 0 and rows counted from 1 share all their ids but one, each for the wrong item."""
    size, first = len(ids), int("0" not in ids)
    if str(first + size - 1) not in ids or not ids.isin(numbered(size, first)).all():
        return
    only_in_data, only_if_shifted = (str(size), "0") if first else ("0", str(size))
    if only_in_data in label_ids:
        return
    counts = f"The data's rows are numbered {first} to {first + size - 1:,}"
    if only_if_shifted in label_ids:
        raise ValueError(
            f"{counts}, but the labels seem to count from {1 - first}: they have the id {only_if_shifted!r} "
            f"and not {only_in_data!r}. Each item would get its neighbour's label. Number the labels from "
            f"{first}, or give both files the same ids."
        )
    if not first and len(label_ids) > 1 and label_ids.isin(numbered(len(label_ids), start=1)).all():
        warnings.warn(
            f"{counts}, and the labels 1 to {len(label_ids):,}. If the label '1' is meant for the first "
            "row, each item has its neighbour's label: number the labels from 0.",
            stacklevel=3,
        )


def _warn_of_respellings(values: pd.Series, noun: str) -> None:
    """They are not merged, since case can matter: AA and Aa are two genotypes."""
    spellings: dict[str, list[str]] = {}
    for value in values.unique():
        spellings.setdefault("".join(str(value).split()).casefold(), []).append(value)
    if alike := [value for values in spellings.values() if len(values) > 1 for value in values]:
        warnings.warn(
            f"Some {noun}s differ only by letter case or spaces, and are kept apart: {a_few(alike, 6)}.",
            stacklevel=3,
        )
