"""What a fitted model keeps of its training items, and the distances from new items to them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import a_few
from widthwise._types import Array, Integers
from widthwise.space.blocks import ComputedDistances, Distances, StoredDistances
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import as_index, find, is_numbered, locate, require_unique, row_ids_of
from widthwise.space.matrix import require_finite, require_two_dimensions, unpack_table
from widthwise.space.metrics import Metric

LANDMARKS = 8  # The distances to this many prototypes are enough to recognise an item.


@dataclass(frozen=True, eq=False)
class Prototypes(ABC):
    ids: pd.Index

    @abstractmethod
    def distances_from(self, X: Any) -> Distances:
        """From each item of `X` to each prototype."""

    @property
    def n_features(self) -> int | None:
        """How many columns a bare `X` has, if it has columns."""
        return None


@dataclass(frozen=True, eq=False)
class ItemPrototypes(Prototypes):
    metric: Metric
    items: Array
    feature_names: pd.Index | None

    @property
    def n_features(self) -> int | None:
        return self.items.shape[1] if self.items.ndim == 2 and not callable(self.metric.function) else None

    def distances_from(self, X: Any) -> Distances:
        items = self.metric.read(X)
        if items.ndim == 2 and hasattr(X, "columns"):
            items = self._in_trained_order(items, as_index(X.columns))
        if items.ndim == 2 and self.n_features is not None:
            _require_features(items.shape[1], self.n_features)
        index = row_ids_of(X)
        ids = pd.RangeIndex(len(items)) if index is None else index
        return ComputedDistances(self.metric, items, self.items, ids, self.ids)

    def _in_trained_order(self, items: Array, names: pd.Index) -> Array:
        """Columns are matched by name. Where one side has only its positions, by name only if all fit."""
        trained = pd.RangeIndex(self.items.shape[-1]) if self.feature_names is None else self.feature_names
        if names.equals(trained):
            return items
        if self.feature_names is None or is_numbered(names):
            fits = len(names) == len(trained) and names.is_unique and (find(trained, names) >= 0).all()
            return items.take(find(trained, names), axis=1) if fits else items
        require_unique(names, "the columns")
        return items.take(locate(trained, names, "the columns of the items"), axis=1)


@dataclass(frozen=True, eq=False)
class ColumnPrototypes(Prototypes):
    """Columns of precomputed distances: found by id in a table, and by position in a bare array.

    With a `ceiling`, they hold similarities, and a distance is the ceiling less the similarity.
    """

    columns: Integers
    training_size: int
    has_ids: bool
    ceiling: float | None = None

    @property
    def n_features(self) -> int:
        return self.training_size

    def distances_from(self, X: Any) -> Distances:
        found = self._find_columns(X)
        if self.ceiling is None:
            return found
        return StoredDistances.whole(np.subtract(self.ceiling, found.compute(), dtype=np.float64))

    def _find_columns(self, X: Any) -> Distances:
        values, row_ids, column_ids = unpack_table(X)
        require_two_dimensions(values)
        if column_ids is None:
            require_finite(values)
            _require_features(values.shape[1], self.training_size, ": a distance to each training item")
            return StoredDistances.whole(values).select(columns=self.columns)
        require_unique(column_ids, "the columns")
        if not self.has_ids and (foreign := find(column_ids, pd.RangeIndex(self.training_size)) < 0).any():
            raise ValueError(
                f"The model was fitted on an array without ids, so the columns {a_few(column_ids[foreign])} "
                "cannot be matched. Fit on a table, or pass X.to_numpy() to match by position."
            )
        needed = values[:, locate(self.ids, column_ids, "the columns, which must include every prototype")]
        require_finite(needed, row_ids, self.ids)
        return StoredDistances.whole(needed)


@dataclass(frozen=True, eq=False)
class SpacePrototypes(Prototypes):
    space: DistanceSpace
    columns: Integers

    def distances_from(self, X: Any) -> Distances:
        return StoredDistances(self.space.matrix, _rows_of(X, self.space.index), self.columns)

    def without_space(self, keep_distances: bool) -> "SavedSpacePrototypes":
        kept = self.space.matrix[:, self.columns if keep_distances else self.columns[:LANDMARKS]]
        return SavedSpacePrototypes(self.ids, self.space.index, np.ascontiguousarray(kept))


@dataclass(frozen=True, eq=False)
class SavedSpacePrototypes(Prototypes):
    """What is left of a space in a model file: its ids, and the columns of the prototypes.

    A model that only looks its answers up keeps the first few columns, by which the space is recognised.
    """

    space_ids: pd.Index
    distances: Array

    def distances_from(self, X: Any) -> Distances:
        return StoredDistances.whole(self.distances).select(_rows_of(X, self.space_ids))


def _rows_of(X: Any, space_ids: pd.Index) -> Integers:
    rows = locate(as_index(X), space_ids, "the items of the space")
    if not len(rows):
        raise ValueError("X holds no ids.")
    return rows


def feature_names_of(X: Any, items: Array) -> pd.Index | None:
    """The names of the columns of a table of vectors, if it has any."""
    if np.ndim(items) != 2 or not hasattr(X, "columns"):
        return None
    names = as_index(X.columns)
    return None if is_numbered(names) else names


def _require_features(given: int, expected: int, meaning: str = "") -> None:
    if given != expected:
        raise ValueError(
            f"X has {given} features, but widthwise is expecting {expected} features as input{meaning}."
        )
