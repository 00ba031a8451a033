"""What every estimator shares: reading a sample, keeping prototypes, and giving certificates."""

from collections.abc import Callable, Iterator
from numbers import Integral
from typing import Any, ClassVar, Protocol, TypeVar, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from widthwise._types import Array, Floats, Integers
from widthwise.certificates.certificate import Certificate, Evidence
from widthwise.certificates.labelling import labelling_evidence
from widthwise.certificates.methods import NotApplicableError, not_applicable
from widthwise.learn.sample import ClosedSample, read_sample
from widthwise.space.blocks import Distances
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import id_array
from widthwise.space.prototypes import SpacePrototypes
from widthwise.space.training import MetricLike, Training

Result = TypeVar("Result")


class Certifiable(ClassifierMixin, BaseEstimator):
    """A classifier with certificates. Each method's evidence is gathered when first asked for, and kept."""

    classes_: Array
    _closed_sample: ClosedSample | None
    _offered_methods: tuple[str, ...]  # Those that suit the model and its setting, the default first.
    _evidence: dict[str, Evidence]

    def certificate(self, method: str | None = None, delta: float = 0.05) -> Certificate:
        """A bound on the error rate that holds with probability at least 1 - `delta`.

        The default method follows from the setting alone. Choosing the least of several after seeing them
        is not covered, unless `delta` is divided among them.
        """
        check_is_fitted(self)
        return self._evidence_for(method or (*self._offered_methods, "holdout")[0]).certificate(delta)

    @property
    def certificate_methods_(self) -> tuple[str, ...]:
        """The methods that `certificate` accepts, the default first."""
        check_is_fitted(self)
        return tuple(method for method in self._offered_methods if self._applies(method))

    def _begin_fit(self) -> None:
        self._validate_params()
        self.__dict__.pop("_evidence", None)  # A fit that fails must not leave the last one's certificates.

    def _offer(self, *methods: str) -> None:
        """Finish a fit. The first method is the default."""
        self._offered_methods = methods
        self._evidence = {}

    def _applies(self, method: str) -> bool:
        try:
            self._evidence_for(method)
        except NotApplicableError:
            return False
        return True

    def _evidence_for(self, method: str) -> Evidence:
        if method not in self._offered_methods:
            raise not_applicable(method, self._offered_methods)
        if method not in self._evidence:
            self._evidence[method] = self._gather_evidence(method)
        return self._evidence[method]

    def _gather_evidence(self, method: str) -> Evidence:
        """Here, for the methods that hold for any labelling of a closed space."""
        space, members, labels = cast(ClosedSample, self._closed_sample)
        labelling = pd.Index(self.classes_).get_indexer(self.predict(space.index))
        learner: Any = getattr(self, "estimator", self)
        classes = len(self.classes_)
        return labelling_evidence(method, space, labelling, members, labels, classes, learner.n_jobs)

    def _state_without_sample(self) -> dict[str, Any]:
        """What a model file holds: every certificate's evidence, in place of the sample that it came from."""
        methods = self.certificate_methods_
        return {**vars(self), "_offered_methods": methods, "_closed_sample": None}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_evidence")


class Rule(Protocol):
    """What a learner has learned: a frozen dataclass of numbers and arrays, which a model file can hold."""

    @property
    def cost(self) -> int:
        """The work of deciding one item, in the units of reading one distance."""

    def decide(self, to_prototypes: Floats) -> tuple[Integers, Floats]:
        """Each row's class, as a position in `classes_`, and its width."""


class Learner(Certifiable):
    """A classifier that sees items only through their distances to its prototypes."""

    metric: MetricLike
    metric_params: dict[str, Any] | None
    n_jobs: int | None
    _rule: Rule
    _width_deciles: Floats  # Of the training items' widths. They place the thresholds of `sure_width`.

    _measures_closed_items: ClassVar[bool] = True  # Or else it looks their classes up.
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "metric": [str, callable, DistanceSpace],
        "metric_params": [dict, None],
        "n_jobs": [Integral, None],
    }

    def predict(self, X: Any) -> Array:
        """The class of each item."""
        return self.predict_with_widths(X)[0]

    def widths(self, X: Any) -> Floats:
        """How firmly each item is classified. It is never negative."""
        return self.predict_with_widths(X)[1]

    def predict_with_widths(self, X: Any) -> tuple[Array, Floats]:
        """`predict` and `widths`, from one set of distances."""
        codes, widths = self._decide(self._to_prototypes(X))
        return self.classes_[codes], widths

    def _decide(self, distances: Distances) -> tuple[Integers, Floats]:
        codes, widths = zip(*self._map_blocks(self._rule.decide, distances), strict=True)
        return np.concatenate(codes), np.concatenate(widths)

    def _map_blocks(self, function: Callable[[Floats], Result], distances: Distances) -> Iterator[Result]:
        return distances.map_rows(
            function, extra_cells=self._rule.cost, title="Predicting", n_jobs=self.n_jobs
        )

    def _read_sample(self, X: Any, y: Any) -> tuple[Training, Integers]:
        """Check the parameters and the sample, and set `classes_`. Labels return as positions in it."""
        self._begin_fit()
        training, self.classes_, labels = read_sample(self, X, y, self.metric, self.metric_params)
        return training, labels

    def _keep(self, training: Training, labels: Integers, prototypes: Integers, widths: Floats) -> None:
        """Keep these candidates as the prototypes. `widths` are those of the training items, or of many."""
        self.prototypes_ = prototypes
        self._width_deciles = np.quantile(widths, np.linspace(0, 1, 11))
        self._prototypes = training.keep(prototypes)
        self._closed_sample = ClosedSample.of(training, labels)

    def _state_without_sample(self) -> dict[str, Any]:
        state = super()._state_without_sample()
        if isinstance(self._prototypes, SpacePrototypes):
            state["_prototypes"] = self._prototypes.without_space(self._measures_closed_items)
        return state

    def _to_prototypes(self, X: Any) -> Distances:
        check_is_fitted(self)
        return X if isinstance(X, Distances) else self._prototypes.distances_from(X)

    @property
    def prototype_ids_(self) -> Array:
        """The ids of `prototypes_`."""
        return id_array(self._prototypes.ids)

    @property
    def n_features_in_(self) -> int:
        """The number of columns of a bare `X`. Strings, series and ids have none."""
        if self._prototypes.n_features is None:
            raise AttributeError("These items have no features.")
        return self._prototypes.n_features

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.sparse = isinstance(self.metric, str) and self.metric != "precomputed"
        return tags
