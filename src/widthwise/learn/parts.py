"""Hand an estimator one part of a sample, and nothing of the rest."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing, get_tags, indexable

from widthwise._types import Array, Floats, Integers
from widthwise.certificates.certificate import OWN_FEATURES, PAIRWISE_DISTANCE
from widthwise.learn.base import Learner
from widthwise.learn.sample import encode_labels, read_sample, require_one_each
from widthwise.space.ids import in_order_of, row_ids_of
from widthwise.space.matrix import as_floats, require_finite, square_matrix, unpack_table
from widthwise.space.prototypes import ColumnPrototypes
from widthwise.space.training import ItemTraining, SpaceTraining, Training

FEWEST_TO_RECOGNISE, MOST_TO_RECOGNISE = 5, 300  # Items, of a matrix that compares them with each other.
OWN_ROWS = (
    "X seems to compare its items with each other. Read as vectors, its rows have a column for each held-out "
    "item, so the certificate may be false. Pass distances with metric='precomputed'."
)


class Parts(ABC):
    """A whole sample's `X`. `fitted` and `items` are positions in it."""

    training: Training | None = None
    assumption = PAIRWISE_DISTANCE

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
        widths = np.ravel(estimator.widths(X)).astype(np.float64) if hasattr(estimator, "widths") else None
        return np.ravel(estimator.predict(X)), widths

    def expected_deciles(self, estimator: Any, fitted: Integers) -> Floats:
        """A guess at the deciles of new items' widths, from the fitted items alone.

        An unknown model may be far surer of those than of new ones, so only their range is trusted.
        """
        widths = estimator.widths(self.to_predict(fitted, fitted))
        return np.linspace(0, float(np.quantile(widths, 0.9)), 11)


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

    def expected_deciles(self, estimator: Learner, fitted: Integers) -> Floats:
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
        return as_floats(self.matrix[np.ix_(items, fitted)])  # As later predictions will be given it.

    def columns_to_pick(self, fitted: Integers) -> ColumnPrototypes:
        return ColumnPrototypes(self.ids[fitted], fitted, len(self.ids), self.has_ids)


@dataclass(frozen=True)
class RowParts(Parts):
    """For another library's estimator on rows."""

    rows: Any
    assumption = OWN_FEATURES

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
        if isinstance(training, ItemTraining) and _compares_its_own_rows(training.items):
            if not np.allclose(training.items.diagonal(), 0):
                raise ValueError(OWN_ROWS)
            warnings.warn(OWN_ROWS, stacklevel=3)
        return OwnParts(training), classes, labels
    parts: Parts
    declared = get_tags(estimator).input_tags.pairwise or getattr(estimator, "metric", None) == "precomputed"
    if declared or _compares_its_own_rows(X):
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


def _compares_its_own_rows(X: Any) -> bool:
    """Whether `X` looks like distances or a kernel among its own items, whatever the estimator takes it for.

    Its held-out columns must then be dropped: each marks a held-out item as no new item will be marked.
    """
    try:
        shape = X.shape if hasattr(X, "shape") else (len(X), len(X[0]))
        if sparse.issparse(X) or shape != (shape[0], shape[0]) or shape[0] < FEWEST_TO_RECOGNISE:
            return False
        matrix, _ = square_matrix(*unpack_table(X))
    except (LookupError, TypeError, ValueError):  # It is not a square table of numbers.
        return False
    corner = as_floats(matrix[:MOST_TO_RECOGNISE, :MOST_TO_RECOGNISE])
    ends = corner.min(axis=1), corner.max(axis=1)
    return np.allclose(corner, corner.T) or any(np.allclose(corner.diagonal(), end) for end in ends)
