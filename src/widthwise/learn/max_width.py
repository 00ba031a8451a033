"""The labelling of a whole space with the fewest narrow margins."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval, StrOptions

from widthwise._types import Array, Floats, Integers
from widthwise.certificates.labelling import LABELLING_METHODS
from widthwise.geometry.widths import require_widths, spread_distances, to_other_class, widths_of
from widthwise.learn.base import Learner
from widthwise.learn.sample import read_sample
from widthwise.learn.width_search import Examples, MarginCurve, best_labelling, margin_curve, validated_width
from widthwise.space.blocks import Distances, StoredDistances
from widthwise.space.matrix import require_finite
from widthwise.space.training import MetricLike, SpaceTraining, Training

CURVE_WIDTHS = 50
DECILE_ITEMS = 500  # Enough training items to place the deciles of the widths.


@dataclass(frozen=True, eq=False)
class NearestKept:
    """The class of each prototype. Where there is one class, every width is the `diameter`."""

    classes: Integers
    diameter: float
    cost: int = 1

    def decide(self, to_prototypes: Floats) -> tuple[Integers, Floats]:
        codes = self.classes[to_prototypes.argmin(axis=1)]
        return codes, to_other_class(to_prototypes, codes, self.classes, self.diameter)


class MaxWidthClassifier(Learner):
    """The labelling of a whole space with the fewest margins below `min_width`.

    A labelled item is kept if all that is nearer to it than `min_width` can be given its class. As many are
    kept as can be: exactly so for two classes, and with a proven lower bound for more. An item near no kept
    one takes the class of the nearest. Distances must not be negative, and need no other property.

    In the open setting the space is the training items. A new item takes the class of the nearest kept one,
    and its width is its distance to the nearest kept item of another class.

    Parameters
    ----------
    metric : name, callable, "precomputed" or DistanceSpace
        Decides what `X` is: items, distances to the training items, or ids in the space.
    min_width : float or "auto"
        Above zero and at most the diameter, in the units of the distances. "auto" cross-validates.
    metric_params : dict, optional
        Keywords for a named or callable metric.
    n_jobs : int
        Threads, as in joblib. The result does not depend on it.

    Attributes
    ----------
    labelling_ : the class of every item of the space.
    labelling_widths_ : in the closed setting, each item's distance to the nearest of another class; or None.
    min_width_ : the width that was used.
    margin_error_ : the share of the training items whose margin is below `min_width_`.
    margin_error_lower_bound_ : no labelling has a smaller share. For two classes the two are equal.
    prototypes_, prototype_ids_ : the kept items.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [10], [11]], list("abaabb")
    >>> model = MaxWidthClassifier(min_width=2).fit(X, y)
    >>> "".join(model.labelling_), model.prototypes_, model.widths([[4]])
    ('aaaabb', array([0, 2, 3, 4, 5]), array([6.]))
    """

    _measures_closed_items: ClassVar[bool] = False
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Learner._parameter_constraints,
        "min_width": [Interval(Real, 0, None, closed="neither"), StrOptions({"auto"})],
    }

    def __init__(
        self,
        metric: MetricLike = "euclidean",
        *,
        min_width: float | Literal["auto"] = "auto",
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.metric = metric
        self.min_width = min_width
        self.metric_params = metric_params
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Label the training items, or in the closed setting every item of the space."""
        training, labels = self._read_sample(X, y)
        matrix, diameter = _space_of(training, self.n_jobs)
        examples = Examples.of(training.own_columns, labels)
        if self.min_width == "auto":
            width = validated_width(matrix, examples, diameter, self.n_jobs)
        else:
            [width] = _checked_widths([self.min_width], diameter)
        found = best_labelling(matrix, examples, width)
        self.labelling_ = self.classes_[found.labelling]
        self.min_width_ = float(width)
        self.margin_error_ = found.errors / len(labels)
        self.margin_error_lower_bound_ = found.lower_bound / len(labels)
        self._rule = NearestKept(found.labelling[found.kept], diameter)

        closed = isinstance(training, SpaceTraining)
        self.labelling_widths_: Floats | None = None
        if closed:
            self.labelling_widths_ = widths_of(matrix, found.labelling, diameter, self.n_jobs)
            widths = self.labelling_widths_[training.own_columns]
        else:
            some = slice(None, None, 1 + len(matrix) // DECILE_ITEMS)
            widths = self._decide(StoredDistances.whole(matrix).select(some, found.kept))[1]
        self._keep(training, labels, found.kept, widths)
        self._offer(*(LABELLING_METHODS if closed else ()))
        return self

    def margin_curve(self, X: Any, y: Any, widths: ArrayLike | None = None) -> MarginCurve:
        """The `margin_error_` that a fit on this sample reaches at each of `widths`. Nothing is fitted.

        The default is up to 50 of the distances, from a nearest neighbour's to the diameter.

        >>> MaxWidthClassifier().margin_curve([[0], [1], [3], [4]], list("aabb")).margin_errors
        array([0. , 0. , 0.5, 0.5])
        """
        self._validate_params()
        training, _, labels = read_sample(self, X, y, self.metric, self.metric_params)
        matrix, diameter = _space_of(training, self.n_jobs)
        examples = Examples.of(training.own_columns, labels)
        if widths is None:
            widths = spread_distances(matrix, examples.items, diameter, CURVE_WIDTHS)
        return margin_curve(matrix, examples, _checked_widths(widths, diameter), self.n_jobs)

    def _decide(self, distances: Distances) -> tuple[Integers, Floats]:
        if self.labelling_widths_ is None:
            return super()._decide(distances)
        rows = cast(StoredDistances, distances).rows
        return pd.Index(self.classes_).get_indexer(self.labelling_[rows]), self.labelling_widths_[rows]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.metric == "precomputed"
        return tags


def _space_of(training: Training, n_jobs: int | None) -> tuple[Array, float]:
    """The distances among all the items that are to be labelled, and the greatest of them."""
    if isinstance(training, SpaceTraining):
        matrix, ends = training.space.matrix, training.space.row_ends
    else:
        matrix = training.distances.dense(n_jobs)
        ends = require_finite(matrix)
    diameter = float(ends[1].max())
    require_widths(float(ends[0].min()), diameter)
    return matrix, diameter


def _checked_widths(given: ArrayLike, diameter: float) -> Floats:
    widths = np.asarray(given, dtype=np.float64)
    if widths.ndim != 1 or not len(widths):
        raise ValueError(f"widths must be a sequence of at least one number; got {given!r}.")
    if len(outside := widths[~((widths > 0) & (widths <= diameter))]):
        raise ValueError(
            f"A width must be above 0 and at most the greatest distance, {diameter}, which no margin "
            f"exceeds; got {outside[0]}."
        )
    return widths
