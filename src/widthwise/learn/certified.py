"""Fit on one part of the sample, and certify on the rest."""

import secrets
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags
from sklearn.utils._param_validation import HasMethods, Interval
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from widthwise._text import quoted
from widthwise._types import Array, Floats, Integers
from widthwise.certificates.certificate import (
    DRAWN_FROM_SPACE,
    FIXED_SPACE,
    INDEPENDENT,
    INDEPENDENT_GROUPS,
    NEW_GROUPS,
    NEW_ITEMS,
    SPACE_ITEMS,
    Certificate,
    Evidence,
)
from widthwise.certificates.counts import ErrorCount, PoolCount
from widthwise.certificates.labelling import LABELLING_METHODS
from widthwise.certificates.methods import UNIFORM_SUBSET, has_repeats, require_pool
from widthwise.certificates.sure import SureEvidence, SureWidth
from widthwise.learn.base import Certifiable
from widthwise.learn.parts import read_parts
from widthwise.learn.sample import ClosedSample
from widthwise.learn.split import split_sample
from widthwise.space.ids import in_order_of

UNFITTED_ITEMS = "the space's items outside the fitted part"
CHOSEN_BLIND = "the held-out items had no part in choosing the model or its settings"


def _estimator_has(name: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), name))


class CertifiedClassifier(Certifiable):
    """Any classifier, fitted on one part of the sample and certified on the rest.

    The model that predicts is the model certified: it is never refitted on the whole sample.

    Parameters
    ----------
    estimator : scikit-learn classifier
    holdout : float
        The share of the items, or of the groups, that is kept from fitting.
    random_state : int, optional
        Seeds the split. The default is fresh entropy, since a certificate needs a truly random split.

    Attributes
    ----------
    estimator_ : the fitted classifier.
    seed_ : the seed of the split; as `random_state` it repeats the fit.
    fit_positions_, holdout_positions_ : the items of `X` that were fitted on, and those certified on.
    holdout_sizes_, holdout_errors_ : how many of the second each class has, and how many of those are wrong.
    baseline_error_ : the share of the second that are not of the fitted part's commonest class.

    Examples
    --------
    >>> from widthwise import HalfSpaceClassifier
    >>> X, y = [[x] for x in [*range(200), *range(500, 700)]], [0] * 200 + [1] * 200
    >>> certificate = CertifiedClassifier(HalfSpaceClassifier()).fit(X, y).certificate()
    >>> certificate.sample_size, round(certificate.bound, 4)
    (100, 0.0295)
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "estimator": [HasMethods(["fit", "predict"])],
        "holdout": [Interval(Real, 0, 1, closed="neither")],
        "random_state": [Interval(Integral, 0, None, closed="left"), np.random.RandomState, None],
    }

    def __init__(self, estimator: Any, holdout: float = 0.25, *, random_state: Any = None) -> None:
        self.estimator = estimator
        self.holdout = holdout
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Split, fit and count the errors.

        Items that share a subject need `groups`: the split is then by group, and one random item of each
        held-out group is counted.
        """
        self._begin_fit()
        self._require_fresh_fit()
        parts, self.classes_, labels = read_parts(self.estimator, X, y)
        self._closed_sample = ClosedSample.of(parts.training, labels)
        self._is_closed = self._closed_sample is not None
        if groups is not None and self._is_closed:
            raise ValueError(
                "Groups cannot be used in the closed setting, whose labelled items are drawn one by one at "
                "random. Use the open setting (metric='precomputed', or no --closed)."
            )
        self.seed_ = _draw_seed(self.random_state)
        groups = in_order_of(parts.label_ids, groups, "groups")
        fitted, held = split_sample(len(labels), groups, self.holdout, self.seed_)
        if len(np.unique(labels[fitted])) < 2:
            raise ValueError(
                f"There are too few items: the {len(fitted)} left to fit on are all of one class, "
                f"{quoted(self.classes_[labels[fitted[0]]])}."
            )
        self.estimator_ = clone(self.estimator).fit(parts.to_fit(fitted), self.classes_[labels[fitted]])
        self.fit_positions_, self.holdout_positions_ = fitted, held
        self._columns = parts.columns_to_pick(fitted)

        predicted, widths = parts.judge(self.estimator_, held, fitted)
        wrong = predicted != self.classes_[labels[held]]
        self.holdout_sizes_ = np.bincount(labels[held], minlength=len(self.classes_))
        self.holdout_errors_ = np.bincount(labels[held][wrong], minlength=len(self.classes_))
        self.baseline_error_ = float(np.mean(labels[held] != np.bincount(labels[fitted]).argmax()))
        self._holdout = self._count_errors(grouped=groups is not None, of_items=parts.assumption)
        self._sure = None
        if widths is not None:
            deciles = parts.expected_deciles(self.estimator_, fitted)
            self._sure = SureEvidence(self._holdout, widths, wrong, deciles)
        self._offer("holdout", *(("pool", *LABELLING_METHODS) if self._is_closed else ()))
        return self

    def predict(self, X: Any) -> Array:
        """The certified model's classes."""
        predicted: Array = self._ask("predict", X)
        return predicted

    @_estimator_has("predict_proba")
    def predict_proba(self, X: Any) -> Floats:
        """Its probabilities. A class that lay wholly in the held-out part gets zero."""
        return self._for_all_classes(self._ask("predict_proba", X), 0.0)

    @_estimator_has("decision_function")
    def decision_function(self, X: Any) -> Floats:
        """Its scores. A class that lay wholly in the held-out part gets minus infinity."""
        return self._for_all_classes(self._ask("decision_function", X), -np.inf)

    @_estimator_has("widths")
    def widths(self, X: Any) -> Floats:
        """How firmly it classifies each item."""
        # Single precision would round the threshold of `sure_width` in a comparison.
        return np.asarray(self._ask("widths", X), dtype=np.float64)

    @_estimator_has("predict_with_widths")
    def predict_with_widths(self, X: Any) -> Any:
        """`predict` and `widths`, from one set of distances."""
        return self._ask("predict_with_widths", X)

    @_estimator_has("explain")
    def explain(self, X: Any, top: int = 5) -> Any:
        """Its reasons for each prediction."""
        return self._ask("explain", X, top)

    def class_certificates(self, delta: float = 0.05) -> dict[Any, Certificate]:
        """A hold-out certificate for each true class. Each holds on its own with probability 1 - `delta`."""
        check_is_fitted(self)
        counts = zip(
            self.classes_.tolist(), self.holdout_errors_.tolist(), self.holdout_sizes_.tolist(), strict=True
        )
        whole = self._holdout
        return {
            name: replace(
                whole, errors=errors, size=size, population=f"{whole.population} of class {quoted(name)}"
            ).certificate(delta)
            for name, errors, size in counts
        }

    def sure_width(self, target_error: float, delta: float = 0.05) -> SureWidth | None:
        """The least width at or above which the error rate is certified to be at most `target_error`.

        Returns the `width`, the `share` of held-out items that reach it and the `certificate`; or None.
        Choose the target before seeing the result: each call holds on its own.
        """
        check_is_fitted(self)
        if self._sure is None:
            raise ValueError(f"sure_width needs an estimator with `widths`; {self.estimator!r} has none.")
        return self._sure.sure_width(target_error, delta)

    @property
    def metric(self) -> Any:
        """The estimator's metric."""
        return self.estimator.metric

    @property
    def prototypes_(self) -> Integers:
        """The estimator's prototypes, as positions in the whole `X` or in the space."""
        own: Integers = self.estimator_.prototypes_
        return own if self._is_closed else self.fit_positions_[own]

    @property
    def prototype_ids_(self) -> Array:
        """The ids of `prototypes_`."""
        ids: Array = self.estimator_.prototype_ids_
        return ids

    @property
    def n_features_in_(self) -> int:
        """The number of columns of a bare `X`."""
        return int(self.estimator_.n_features_in_ if self._columns is None else self._columns.n_features)

    def _require_fresh_fit(self) -> None:
        if any(
            isinstance(each, FrozenEstimator) and is_classifier(each) for each in self.get_params().values()
        ):
            raise ValueError(
                "A frozen classifier is not refitted, so it may already have seen the held-out items. Pass "
                "an unfitted one, or certify it on fresh items with certify(y_true, y_pred)."
            )

    def _ask(self, method: str, X: Any, *arguments: Any) -> Any:
        check_is_fitted(self)
        visible = X if self._columns is None else self._columns.distances_from(X).compute()
        return getattr(self.estimator_, method)(visible, *arguments)

    def _for_all_classes(self, scores: Floats, absent: float) -> Floats:
        if len(self.estimator_.classes_) == len(self.classes_):
            return scores
        spread = np.full((len(scores), len(self.classes_)), absent)
        known = np.searchsorted(self.classes_, self.estimator_.classes_)
        spread[:, known] = scores if scores.ndim == 2 else np.column_stack([-scores, scores])
        return spread

    def _count_errors(self, *, grouped: bool, of_items: str) -> ErrorCount:
        sample, replacement = self._closed_sample, True
        if sample is None:
            population, drawn = (NEW_GROUPS, INDEPENDENT_GROUPS) if grouped else (NEW_ITEMS, INDEPENDENT)
        elif has_repeats(sample.members):
            population, drawn = SPACE_ITEMS, DRAWN_FROM_SPACE
        else:
            population, drawn, replacement = UNFITTED_ITEMS, UNIFORM_SUBSET, False
        assumptions = (
            drawn,
            FIXED_SPACE if self._is_closed else of_items,
            CHOSEN_BLIND,
            *self._seed_assumption(),
        )
        errors, size = int(self.holdout_errors_.sum()), len(self.holdout_positions_)
        unit = "held-out group" if grouped else "held-out item"
        return ErrorCount("holdout", errors, size, population, assumptions, 0.0, replacement, unit)

    def _seed_assumption(self) -> list[str]:
        if self.random_state is None:
            return []
        return [
            f"the seed {self.seed_} gives a random split: it was drawn at random, or the items' order was"
        ]

    def _gather_evidence(self, method: str) -> Evidence:
        if method == "holdout":
            return self._holdout
        if method != "pool" or self._closed_sample is None:
            return super()._gather_evidence(method)
        space, members, _ = self._closed_sample
        require_pool(members, len(space))
        count = self._holdout
        return PoolCount(count.errors, count.size, len(space) - len(self.fit_positions_), count.assumptions)

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = inner.input_tags
        if inner.classifier_tags is not None:
            tags.classifier_tags = replace(inner.classifier_tags, multi_label=False)
        return tags


def _draw_seed(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return secrets.randbits(32) if random_state is None else int(random_state)
