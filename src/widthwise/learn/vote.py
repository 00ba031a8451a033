"""A weighted vote of many half-spaces."""

from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from widthwise._text import a_few
from widthwise._types import Array, Floats, Integers
from widthwise.certificates.labelling import LABELLING_METHODS
from widthwise.learn.base import Learner
from widthwise.learn.voting.explanation import Explanation, explain
from widthwise.learn.voting.rule import Vote
from widthwise.learn.voting.sample import Sample
from widthwise.learn.voting.training import learn_vote
from widthwise.space.training import MetricLike, SpaceTraining


class WidthVoteClassifier(Learner):
    """A weighted vote of many half-spaces: the accurate learner, for any distance and any number of classes.

    It needs no tuning, and neither the unit nor the origin of the distances changes it. An item's width is
    the lead of its class over the next, as the logarithm of their odds.

    Parameters
    ----------
    metric : name, callable, "precomputed" or DistanceSpace
        Decides what `X` is: items, distances to the training items, or ids in the space.
    max_prototypes : int, optional
        The most distances that a prediction takes. The labels choose which items they go to.
    max_candidates : int or "auto"
        The most distances that fitting takes for each training item. "auto" takes at most 6,000.
    class_weight : dict or "balanced", optional
        How much an item of each class counts. The probabilities are calibrated under these weights.
    metric_params : dict, optional
        Keywords for a named or callable metric.
    n_jobs : int
        Threads, as in joblib. The result does not depend on it.
    random_state : int, optional
        Seeds the choice of half-spaces and of candidates.

    Attributes
    ----------
    prototypes_, prototype_ids_ : the items whose distances a prediction needs.

    Examples
    --------
    >>> words = ["cat", "cot", "cart", "coat", "fish", "dish", "fresh", "wish"]
    >>> model = WidthVoteClassifier("levenshtein").fit(words, ["c"] * 4 + ["sh"] * 4)
    >>> model.predict(["cast", "flash"]).tolist()
    ['c', 'sh']
    """

    _rule: Vote
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **Learner._parameter_constraints,
        "max_prototypes": [Interval(Integral, 2, None, closed="left"), None],
        "max_candidates": [Interval(Integral, 2, None, closed="left"), StrOptions({"auto"})],
        "class_weight": [dict, StrOptions({"balanced"}), None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        metric: MetricLike = "euclidean",
        *,
        max_prototypes: int | None = None,
        max_candidates: int | Literal["auto"] = "auto",
        class_weight: dict[Any, float] | Literal["balanced"] | None = None,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = -1,
        random_state: Any = 0,
    ) -> None:
        self.metric = metric
        self.max_prototypes = max_prototypes
        self.max_candidates = max_candidates
        self.class_weight = class_weight
        self.metric_params = metric_params
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Choose prototypes among the training items, and weigh the half-spaces between them."""
        training, labels = self._read_sample(X, y)
        weights = _class_weights(self.class_weight, self.classes_, labels)
        sample = Sample(training.distances, training.own_columns, labels, weights)
        allowance = None if self.max_candidates == "auto" else self.max_candidates
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        prototypes, self._rule, widths = learn_vote(
            sample, self.max_prototypes, allowance, random, self.n_jobs
        )
        self._keep(training, labels, training.own_columns[prototypes], widths)
        self._offer(*(LABELLING_METHODS if isinstance(training, SpaceTraining) else ()))
        return self

    def decision_function(self, X: Any) -> Floats:
        """Each class's score, a log probability but for a constant. Of two classes, the second's lead."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability, calibrated on training items that were left out one at a time."""
        probabilities: Floats = softmax(self._scores(X), axis=1)
        return probabilities

    def explain(self, X: Any, top: int = 5) -> list[Explanation]:
        """For each item, the `top` half-spaces that did most to put its class ahead of the next."""
        if top < 1:
            raise ValueError(f"top must be at least 1; got {top}.")
        distances = self._to_prototypes(X)
        names = self.classes_.tolist(), self.prototype_ids_.tolist()
        blocks = distances.map_rows(
            explain,
            self._rule,
            *names,
            top,
            extra_cells=self._rule.cost,
            title="Explaining",
            n_jobs=self.n_jobs,
        )
        return [explanation for block in blocks for explanation in block]

    def _scores(self, X: Any) -> Floats:
        distances = self._to_prototypes(X)
        return np.concatenate(list(self._map_blocks(self._rule.scores, distances)))


def _class_weights(given: Any, classes: Array, labels: Integers) -> Floats:
    """Each class's weight, such that an item's is 1 on average."""
    sizes = np.bincount(labels)
    if given is None:
        return np.ones(len(classes))
    if given == "balanced":
        weights = 1 / sizes
    else:
        names = classes.tolist()
        # As in scikit-learn, a class may be absent from this part of a sample, if none is left unweighted.
        if (unknown := [name for name in given if name not in names]) and not set(names) <= set(given):
            raise ValueError(f"class_weight names {a_few(unknown)}, but the classes are {a_few(names)}.")
        weights = np.array([given.get(name, 1) for name in names], dtype=np.float64)
        if not (np.isfinite(weights).all() and (weights > 0).all()):
            raise ValueError(f"Every class needs a finite weight above zero; got {given}.")
    scaled: Floats = weights * len(labels) / (weights @ sizes)
    return scaled
