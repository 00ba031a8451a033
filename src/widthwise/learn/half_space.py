"""The exactly best half-space."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval

from widthwise._types import Floats, Integers
from widthwise.certificates import half_space
from widthwise.certificates.certificate import Evidence
from widthwise.certificates.half_space_width import half_space_width
from widthwise.certificates.labelling import LABELLING_METHODS
from widthwise.learn.base import Learner
from widthwise.learn.pair_search import best_pair
from widthwise.space.training import MetricLike, SpaceTraining


@dataclass(frozen=True)
class NearerOfTwo:
    cost: int = 1

    def decide(self, to_prototypes: Floats) -> tuple[Integers, Floats]:
        signed = _signed_widths(to_prototypes)
        return (signed > 0).astype(np.intp), np.abs(signed)


class HalfSpaceClassifier(Learner):
    """Two prototypes, one for each class: an item takes the class of the nearer.

    The pair is the exactly best of all ordered pairs, whatever their own labels: it has the fewest margins
    <= `min_width`; then the greatest margin above that; then the lowest positions. A tie in distance goes to
    the first class.

    Parameters
    ----------
    metric : name, callable, "precomputed" or DistanceSpace
        Decides what `X` is: items, distances to the training items, or ids in the space.
    min_width : float
        A training item counts as an error unless its margin is above this, in the units of the distances.
    metric_params : dict, optional
        Keywords for a named or callable metric.
    n_jobs : int
        Threads, as in joblib. The result does not depend on it.

    Attributes
    ----------
    prototypes_, prototype_ids_ : the two prototypes, in the order of `classes_`.
    margin_error_ : the share of the training items whose margin is at most `min_width`.

    Examples
    --------
    >>> model = HalfSpaceClassifier().fit([[0], [1], [2], [10], [11], [12]], list("aaabbb"))
    >>> model.prototypes_, model.predict([[3], [9]]), model.widths([[3], [9]])
    (array([0, 5]), array(['a', 'b'], dtype='<U1'), array([6., 6.]))
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Learner._parameter_constraints,
        "min_width": [Interval(Real, 0, None, closed="left")],
    }

    def __init__(
        self,
        metric: MetricLike = "euclidean",
        *,
        min_width: float = 0,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.metric = metric
        self.min_width = min_width
        self.metric_params = metric_params
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Search every ordered pair of training items, or in the closed setting of the space's items."""
        training, labels = self._read_sample(X, y)
        if isinstance(training, SpaceTraining):
            if len(training.space) < 2:
                raise ValueError("A half-space needs two distinct prototypes, but the space has one item.")
            matrix, rows = training.space.distances.dense(), training.members
            methods: tuple[str, ...] = ("finite-class", "pool", "half-space-width", *LABELLING_METHODS)
        else:
            matrix, rows = training.distances.dense(self.n_jobs), np.arange(len(training))
            methods = ("compression",)
        signs = 2.0 * labels - 1
        pair = best_pair(matrix, rows, signs, float(self.min_width), self.n_jobs)
        prototypes = np.array([pair.negative, pair.positive])
        self.margin_error_ = pair.errors / len(rows)
        self._rule = NearerOfTwo()
        self._margins = signs * _signed_widths(matrix[np.ix_(rows, prototypes)])
        self._keep(training, labels, prototypes, np.abs(self._margins))
        self._offer(*methods)
        return self

    def decision_function(self, X: Any) -> Floats:
        """The signed width: how much nearer an item is to the second prototype than to the first."""
        return np.concatenate(list(self._map_blocks(_signed_widths, self._to_prototypes(X))))

    def _gather_evidence(self, method: str) -> Evidence:
        sample = self._closed_sample
        if sample is None:
            return half_space.compression(self._margins, self.prototypes_)
        if method == "finite-class":
            return half_space.finite_class(self._margins, len(sample.space))
        if method == "pool":
            return half_space.pool(self._margins, sample.members, len(sample.space))
        if method == "half-space-width":
            return half_space_width(sample.space, self._margins, self.n_jobs)
        return super()._gather_evidence(method)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _signed_widths(to_pair: Floats) -> Floats:
    widths: Floats = np.subtract(to_pair[:, 0], to_pair[:, 1], dtype=np.float64)
    return widths
