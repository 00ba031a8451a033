"""The one place where `metric` decides what `X` is: items, precomputed distances, or ids in a space."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from widthwise._types import Array, Integers
from widthwise.space.blocks import ComputedDistances, Distances, StoredDistances
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import as_index, find, is_default, row_ids_of
from widthwise.space.matrix import require_distances, square_matrix, unpack_table
from widthwise.space.metrics import Metric
from widthwise.space.prototypes import (
    ColumnPrototypes,
    ItemPrototypes,
    Prototypes,
    SpacePrototypes,
    feature_names_of,
)

MetricLike: TypeAlias = str | Callable[..., float] | DistanceSpace


class Training(ABC):
    """The training items, and the candidates for prototype: the items themselves, or a whole space."""

    @property
    @abstractmethod
    def distances(self) -> Distances:
        """From each training item to each candidate."""

    @property
    @abstractmethod
    def label_ids(self) -> pd.Index | None:
        """The ids by which a pandas `y` is matched to the items, if they came with any."""

    @abstractmethod
    def take(self, items: Integers) -> Self:
        """Some of the training items, as if the others had never been seen."""

    @abstractmethod
    def keep(self, candidates: Integers) -> Prototypes:
        """All that a prediction needs of these candidates."""

    @property
    def own_columns(self) -> Integers:
        """Which candidate each training item is."""
        return np.arange(len(self))

    def __len__(self) -> int:
        return self.distances.shape[0]


@dataclass(frozen=True, eq=False)
class ItemTraining(Training):
    metric: Metric
    items: Array
    ids: pd.Index
    has_ids: bool
    feature_names: pd.Index | None

    @property
    def distances(self) -> Distances:
        return ComputedDistances(self.metric, self.items, self.items, self.ids, self.ids)

    @property
    def label_ids(self) -> pd.Index | None:
        return self.ids if self.has_ids else None

    def take(self, items: Integers) -> Self:
        return replace(self, items=self.items[items], ids=self.ids[items])

    def keep(self, candidates: Integers) -> Prototypes:
        return ItemPrototypes(self.ids[candidates], self.metric, self.items[candidates], self.feature_names)


@dataclass(frozen=True, eq=False)
class MatrixTraining(Training):
    """The items at `members` of a precomputed matrix. Predictions have the columns of the whole of it.

    A `ceiling` says that the matrix was made from similarities, as later ones are to be.
    """

    matrix: Array
    ids: pd.Index
    has_ids: bool
    members: Integers
    ceiling: float | None = None

    @property
    def distances(self) -> Distances:
        return StoredDistances(self.matrix, self.members, self.members)

    @property
    def label_ids(self) -> pd.Index | None:
        return self.ids[self.members] if self.has_ids else None

    def take(self, items: Integers) -> Self:
        return replace(self, members=self.members[items])

    def keep(self, candidates: Integers) -> Prototypes:
        columns = self.members[candidates]
        return ColumnPrototypes(self.ids[columns], columns, len(self.ids), self.has_ids, self.ceiling)


@dataclass(frozen=True, eq=False)
class SpaceTraining(Training):
    space: DistanceSpace
    members: Integers
    given_index: pd.Index | None

    @property
    def distances(self) -> Distances:
        return self.space.distances.select(self.members)

    @property
    def label_ids(self) -> pd.Index | None:
        return self.given_index

    @property
    def own_columns(self) -> Integers:
        return self.members

    def take(self, items: Integers) -> Self:
        return replace(self, members=self.members[items], given_index=None)

    def keep(self, candidates: Integers) -> Prototypes:
        return SpacePrototypes(self.space.index[candidates], self.space, candidates)


def read_training(X: Any, y: Any, metric: MetricLike, metric_params: Mapping[str, Any] | None) -> Training:
    """Check `X` as what `metric` says it is. Of `y`, only the ids are looked at."""
    if isinstance(X, Training):
        return X
    if metric_params and (isinstance(metric, DistanceSpace) or metric == "precomputed"):
        raise ValueError(
            "metric_params are for a named or callable metric; these distances are already fixed."
        )
    if isinstance(metric, DistanceSpace):
        ids = as_index(X)
        return SpaceTraining(metric, metric.positions(ids), _index_for_labels(ids, X, y))
    if metric == "precomputed":
        values, row_ids, column_ids = unpack_table(X)
        matrix, ids = square_matrix(values, row_ids, column_ids)
        require_distances(matrix, ids)
        return MatrixTraining(matrix, ids, column_ids is not None, np.arange(len(ids)))
    measure = Metric(metric, metric_params or {})
    items = measure.read(X)
    if metric == "euclidean":
        _warn_if_distances(items)
    index = row_ids_of(X)
    ids = pd.RangeIndex(len(items)) if index is None else index
    return ItemTraining(measure, items, ids, index is not None, feature_names_of(X, items))


def _index_for_labels(ids: pd.Index, X: Any, y: Any) -> pd.Index | None:
    """In a space, `y` may be indexed like `X` (two columns of one table) or by the ids that `X` holds."""
    own, labelled = row_ids_of(X), row_ids_of(y)
    if labelled is None or (own is not None and own.equals(labelled)):
        return None
    if own is not None and not is_default(own) and (find(own, labelled.unique()) >= 0).all():
        return own
    return ids


def _warn_if_distances(items: Array) -> None:
    if len(items) != items.shape[1] or len(items) < 3 or not items.any():
        return
    if np.allclose(items.diagonal(), 0) and np.allclose(items, items.T):
        warnings.warn(
            "X is square, symmetric and zero on its diagonal, so metric='precomputed' was probably meant. "
            "Its rows are being treated as vectors.",
            stacklevel=6,
        )
