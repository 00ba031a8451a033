"""Hand an estimator one part of a sample, and nothing of the rest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing, get_tags, indexable

from widthwise._types import Array, Floats, Integers
from widthwise.learn.base import Learner
from widthwise.learn.sample import encode_labels, read_sample, require_one_each
from widthwise.space.ids import in_order_of, row_ids_of
from widthwise.space.matrix import require_finite, square_matrix, unpack_table
from widthwise.space.prototypes import ColumnPrototypes
from widthwise.space.training import SpaceTraining, Training


class Parts(ABC):
    """A whole sample's `X`. `fitted` and `items` are positions in it."""

    training: Training | None = None
    uses_distances = True

    @property
    @abstractmethod
    def label_ids(self) -> pd.Index | None: ...

    @abstractmethod
    def to_fit(self, fitted: Integers) -> Any: ...

    def to_predict(self, items: Integers, fitted: Integers) -> Any:
        return self.to_fit(items)

    def columns_to_pick(self, fitted: Integers) -> ColumnPrototypes | None:
        """The columns of a later `X` that the estimator is to see, if not all of them."""
        return None

    def judge(self, estimator: Any, items: Integers, fitted: Integers) -> tuple[Array, Floats | None]:
        """The fitted estimator's classes for `items`, and its widths if it has any."""
        X = self.to_predict(items, fitted)
        return np.ravel(estimator.predict(X)), estimator.widths(X) if hasattr(estimator, "widths") else None

    def fitted_widths(self, estimator: Any, fitted: Integers) -> Floats:
        widths: Floats = estimator.widths(self.to_predict(fitted, fitted))
        return widths


@dataclass(frozen=True)
class OwnParts(Parts):
    """For widthwise's learners: the sample is checked once, and no part of a matrix is copied."""

    training: Training

    @property
    def label_ids(self) -> pd.Index | None:
        return self.training.label_ids

    def to_fit(self, fitted: Integers) -> Training:
        return self.training.take(fitted)

    def judge(self, estimator: Learner, items: Integers, fitted: Integers) -> tuple[Array, Floats]:
        closed = isinstance(self.training, SpaceTraining)
        prototypes = estimator.prototypes_ if closed else fitted[estimator.prototypes_]
        return estimator.predict_with_widths(self.training.distances.select(items, prototypes))

    def fitted_widths(self, estimator: Learner, fitted: Integers) -> Floats:
        return estimator._width_deciles


@dataclass(frozen=True)
class PairwiseParts(Parts):
    """For another library's estimator on a square matrix, of distances or of a kernel."""

    matrix: Array
    ids: pd.Index
    has_ids: bool

    @property
    def label_ids(self) -> pd.Index | None:
        return self.ids if self.has_ids else None

    def to_fit(self, fitted: Integers) -> Array:
        return self.to_predict(fitted, fitted)

    def to_predict(self, items: Integers, fitted: Integers) -> Array:
        block: Array = self.matrix[np.ix_(items, fitted)]
        return block

    def columns_to_pick(self, fitted: Integers) -> ColumnPrototypes:
        return ColumnPrototypes(self.ids[fitted], fitted, len(self.ids), self.has_ids)


@dataclass(frozen=True)
class RowParts(Parts):
    """For another library's estimator on rows."""

    rows: Any
    uses_distances = False

    @property
    def label_ids(self) -> pd.Index | None:
        return row_ids_of(self.rows)

    def to_fit(self, fitted: Integers) -> Any:
        return _safe_indexing(self.rows, fitted)


def read_parts(estimator: Any, X: Any, y: Any) -> tuple[Parts, Array, Integers]:
    """The sample as `estimator` takes it, the sorted classes, and each label's position among them."""
    if isinstance(estimator, Learner):
        estimator._validate_params()
        training, classes, labels = read_sample(estimator, X, y, estimator.metric, estimator.metric_params)
        return OwnParts(training), classes, labels
    parts: Parts
    if get_tags(estimator).input_tags.pairwise or getattr(estimator, "metric", None) == "precomputed":
        values, row_ids, column_ids = unpack_table(X)
        matrix, ids = square_matrix(values, row_ids, column_ids)
        require_finite(matrix, ids, ids)
        parts, size = PairwiseParts(matrix, ids, column_ids is not None), len(matrix)
    else:
        [rows] = indexable(X)
        parts, size = RowParts(rows), rows.shape[0] if hasattr(rows, "shape") else len(rows)
    classes, labels = encode_labels(estimator, in_order_of(parts.label_ids, y, "y"))
    require_one_each(labels, size, "label")
    return parts, classes, labels
