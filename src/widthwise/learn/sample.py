"""A labelled sample, checked."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from widthwise._text import a_few, counted, quoted
from widthwise._types import Array, Integers
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import in_order_of, row_ids_of
from widthwise.space.training import MetricLike, SpaceTraining, Training, read_training


class ClosedSample(NamedTuple):
    """A sample of a closed space: items as positions there, and labels as positions in `classes_`."""

    space: DistanceSpace
    members: Integers
    labels: Integers

    @classmethod
    def of(cls, training: Training | None, labels: Integers) -> Self | None:
        return cls(training.space, training.members, labels) if isinstance(training, SpaceTraining) else None


def read_sample(
    estimator: Any, X: Any, y: Any, metric: MetricLike, metric_params: Mapping[str, Any] | None
) -> tuple[Training, Array, Integers]:
    """The training items, the sorted classes, and each item's label as a position among them."""
    # Labels are checked first, as that is cheap, unless their ids must first be matched to the items'.
    encoded = encode_labels(estimator, y) if row_ids_of(y) is None else None
    training = read_training(X, y, metric, metric_params)
    classes, labels = encoded or encode_labels(estimator, in_order_of(training.label_ids, y, "y"))
    require_one_each(labels, len(training), "label")
    return training, classes, labels


def encode_labels(estimator: Any, y: Any) -> tuple[Array, Integers]:
    """The sorted classes, and each label's position among them."""
    if y is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")
    labels = column_or_1d(y, warn=True)
    if (missing := pd.isna(labels)).any():
        raise ValueError(
            f"y has no label (NaN or None) for {counted(missing.sum(), 'item')}, the first at position "
            f"{missing.argmax()}. Fit on the labelled items alone."
        )
    codes, classes = pd.factorize(labels, sort=True)
    classes = np.array(classes.tolist()) if labels.dtype == object and _all_numbers(classes) else classes
    if classes.dtype.kind == "f":
        with np.errstate(invalid="ignore"):  # scikit-learn casts an infinite label before refusing it.
            check_classification_targets(labels)
    if len(classes) < 2:
        found = f"one class, {quoted(classes[0])}" if len(classes) else "no labels"
        raise ValueError(f"A classifier needs at least two classes, but the sample has {found}.")
    tags = get_tags(estimator).classifier_tags
    if len(classes) > 2 and tags is not None and not tags.multi_class:
        raise ValueError(
            f"Only binary classification is supported. A two-class model such as a half-space cannot learn "
            f"these {len(classes)} classes: {a_few(classes)}. The vote takes any number."
        )
    return classes, codes


def require_one_each(values: Array, items: int, noun: str) -> None:
    if len(values) != items:
        raise ValueError(f"Got {counted(len(values), noun)} for {counted(items, 'item')}.")


def _all_numbers(classes: Array) -> bool:
    return bool(pd.api.types.infer_dtype(classes) in ("integer", "boolean", "floating"))
