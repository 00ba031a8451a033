"""Ids: finding them on an input, and matching them, so that nothing labelled is matched by position."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted
from widthwise._types import Array, Integers


def as_index(ids: Iterable[Any]) -> pd.Index:
    """Any sequence of ids, or a single column of them, as a flat index."""
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise ValueError(f"Expected a sequence of ids; got {ids!r}.")
    if len(shape := getattr(ids, "shape", ())) > 1:
        if shape[1:] != (1,):
            raise ValueError(f"Expected one id for each item; got an array of shape {shape}.")
        ids = np.asarray(ids)[:, 0]
    index = pd.Index(ids, tupleize_cols=False)
    return index.to_flat_index() if isinstance(index, pd.MultiIndex) else index


def id_array(ids: pd.Index) -> Array:
    """Ids as users get them back: a read-only array."""
    array: Array = ids.to_numpy().view()
    array.flags.writeable = False
    return array


def row_ids_of(X: Any) -> pd.Index | None:
    """The ids that a pandas object carries, if `X` is one."""
    return X.index if isinstance(X, pd.DataFrame | pd.Series) else None


def is_default(ids: pd.Index) -> bool:
    """Whether the ids are just the positions, which is what pandas gives an object that has none."""
    return ids.dtype.kind in "iu" and bool(ids.equals(pd.RangeIndex(len(ids))))


def numbered(count: int, start: int = 0) -> pd.Index:
    """The ids of a file that has none."""
    return pd.RangeIndex(start, start + count).astype(str)


def is_numbered(ids: pd.Index) -> bool:
    """Whether the ids are just the positions, as numbers or as the text that a file's reader gives."""
    if len(ids) and isinstance(ids[0], str):
        return ids[0] == "0" and bool(ids.equals(numbered(len(ids))))
    return is_default(ids)


def require_unique(ids: pd.Index, owner: str) -> None:
    if not ids.is_unique:
        raise ValueError(f"Ids must be unique, but {owner} repeat {a_few(ids[ids.duplicated()].unique())}.")


def find(wanted: pd.Index, among: pd.Index) -> Integers:
    """The position of each wanted id among unique ids, or -1.

    Whole numbers match their own spelling, since pandas reads the same ids as numbers down the side of a
    file and as text across its top.
    """
    if (wanted.dtype.kind in "iu" and among.dtype.kind == "O") or (
        among.dtype.kind in "iu" and wanted.dtype.kind == "O"
    ):
        wanted, among = wanted.astype(str), among.astype(str)
    positions: Integers = among.get_indexer(wanted)
    return positions


def locate(wanted: pd.Index, among: pd.Index, owner: str) -> Integers:
    """The position of each wanted id, or an error that names those that `owner` lacks."""
    positions = find(wanted, among)
    if (positions < 0).any():
        missing = wanted[positions < 0].unique()
        raise ValueError(
            f"{counted(len(missing), 'id')} not found among {owner}: {a_few(missing, 10)}. "
            f"The ids there are {a_few(among)}."
        )
    return positions


def in_order_of(ids: pd.Index | None, values: Any, name: str) -> Any:
    """`values`, put in the order of `ids` if it is a pandas object with ids of its own."""
    own_ids = row_ids_of(values)
    if ids is None or own_ids is None or own_ids.equals(ids):
        return values
    if is_default(own_ids):
        order = find(ids, own_ids)
        if len(ids) == len(own_ids) and np.array_equal(np.sort(order), own_ids) and (order != own_ids).any():
            raise ValueError(
                f"The items have the same ids as {name}, in another order, so they could be matched by id or "
                f"by position. Pass {name}.loc[ids] for the first or {name}.to_numpy() for the second."
            )
        return values
    if is_default(ids) and len(ids) == len(own_ids) and not set(own_ids) <= {*ids, *ids.astype(str)}:
        return values
    require_unique(own_ids, f"those of {name}")
    return values.iloc[locate(ids, own_ids, f"the ids of {name} (to match by position, use .to_numpy())")]
