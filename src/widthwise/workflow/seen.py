"""What a model file remembers of its labelled items: enough to know them again, and no more.

Ids alone would not do, since two files often number their rows alike and one item may be renamed. Distances
alone would not either, since they may have been rounded or measured again.
"""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from widthwise._types import Array, Floats, Integers, Mask
from widthwise.space.blocks import ComputedDistances, Distances
from widthwise.space.ids import numbered
from widthwise.space.prototypes import LANDMARKS

_PRINTED_COLUMNS = 64
_ROUNDING = 0.01
_BY_CHANCE = 0.001


@dataclass(frozen=True, eq=False)
class Seen:
    """Digests of each item's id, of its content and of the groups, and its distances to a few prototypes."""

    ids: Array
    contents: Array
    groups: Array
    sketches: Floats

    @classmethod
    def of(cls, ids: pd.Index, to_prototypes: Distances, groups: pd.Series | None) -> Self:
        names = [] if groups is None else groups.unique()
        return cls(_digests(ids), _contents(to_prototypes), _digests(names), _sketches(to_prototypes))

    def has_id(self, ids: pd.Index) -> Mask:
        return self._positions(ids) >= 0

    def has_group(self, groups: pd.Series) -> Mask:
        return np.isin(_digests(groups), self.groups)

    def has_content(self, to_prototypes: Distances) -> Mask:
        return np.isin(_contents(to_prototypes), self.contents)

    def is_in_place(self, ids: pd.Index, to_prototypes: Distances) -> Mask:
        """Whether each item has a known id, and is about as far from the prototypes as that item was."""
        earlier = self._positions(ids)
        in_place = earlier >= 0
        if in_place.any():
            now = _sketches(to_prototypes.select(np.flatnonzero(in_place)))
            slack = _ROUNDING * np.median(np.abs(self.sketches))
            then = self.sketches[earlier[in_place]]
            in_place[in_place] = np.isclose(now, then, _ROUNDING, slack).all(axis=1)
        return in_place

    def has_moved(self, ids: pd.Index, to_prototypes: Distances) -> bool:
        """Whether most of the items with known ids are not in place."""
        return bool(2 * self.is_in_place(ids, to_prototypes).sum() < self.has_id(ids).sum())

    def expects(self, copies: int, among: int) -> bool:
        """Whether so many fresh items might look like these, going by how often these look alike."""
        twins = pd.Index(self.contents).duplicated(keep=False).mean()
        return not copies or bool(bdtrc(copies - 1, among, twins) > _BY_CHANCE)

    def _positions(self, ids: pd.Index) -> Integers:
        positions: Integers = pd.Index(self.ids).get_indexer(_digests(ids))
        return positions


def are_row_numbers(ids: pd.Index) -> bool:
    """Whether the ids count the rows, from 0 or 1, as those of any other file may."""
    return bool(ids.equals(numbered(len(ids), start=int(ids[0] == "1"))))


def _sketches(to_prototypes: Distances) -> Floats:
    return to_prototypes.select(columns=slice(LANDMARKS)).dense().astype(np.float32)


def _contents(to_prototypes: Distances) -> Array:
    """Of the items themselves where there are any, and else of their distances."""
    if isinstance(to_prototypes, ComputedDistances):
        return _digests(to_prototypes.row_items)
    return _digests(to_prototypes.select(columns=slice(_PRINTED_COLUMNS)).dense())


def _digests(values: Any) -> Array:
    """They are stored, so they must not change with a library's version. Numbers count to seven digits."""
    parts = (
        each.astype("<f4").tobytes() if isinstance(each, np.ndarray) else str(each).encode()
        for each in values
    )
    with np.errstate(over="ignore"):
        return np.frombuffer(b"".join(blake2b(part, digest_size=8).digest() for part in parts), "<u8")
