"""Certificates from items that had no part in fitting or tuning."""

from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted
from widthwise._types import Array, Mask
from widthwise.certificates.certificate import (
    INDEPENDENT,
    INDEPENDENT_GROUPS,
    NEW_GROUPS,
    NEW_ITEMS,
    Certificate,
)
from widthwise.certificates.counts import ErrorCount
from widthwise.certificates.groups import group_codes, one_of_each
from widthwise.space.ids import in_order_of, row_ids_of

UNSEEN = "they had no part in fitting, tuning or choosing the model"


def certify(y_true: Any, y_pred: Any, delta: float = 0.05) -> Certificate:
    """The `holdout` certificate of any classifier, from its predictions on fresh labelled items.

    >>> print(certify([0, 1] * 50, [0, 1] * 50))  # doctest: +ELLIPSIS
    With 95% confidence, at most 3% of new items are misclassified, provided that the items are independent...
    """
    truth = _as_labels(y_true, "y_true")
    predicted = _as_labels(in_order_of(row_ids_of(y_true), y_pred, "y_pred"), "y_pred")
    if len(truth) != len(predicted):
        raise ValueError(f"Got {counted(len(predicted), 'prediction')} for {counted(len(truth), 'label')}.")
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError(
            f"Text never equals a number: y_true holds {a_few(pd.unique(truth))}, "
            f"but y_pred holds {a_few(pd.unique(predicted))}."
        )
    errors = int(np.count_nonzero(truth != predicted))
    return ErrorCount("holdout", errors, len(truth), NEW_ITEMS, (INDEPENDENT, UNSEEN)).certificate(delta)


def certify_groups(wrong: Mask, groups: Any, delta: float) -> Certificate:
    """The same from one random item of each fresh group."""
    chosen = one_of_each(np.arange(len(wrong)), group_codes(groups, len(wrong)), np.random.default_rng())
    assumptions = (INDEPENDENT_GROUPS, UNSEEN)
    count = ErrorCount(
        "holdout", int(wrong[chosen].sum()), len(chosen), NEW_GROUPS, assumptions, unit="group"
    )
    return count.certificate(delta)


def _as_labels(values: Any, name: str) -> Array:
    labels: Array = np.asarray(values)
    if labels.shape[1:] not in ((), (1,)) or not labels.ndim or not labels.size:
        raise ValueError(f"{name} must hold one label for each item, and at least one; got {labels.shape}.")
    if pd.isna(labels).any():
        raise ValueError(f"{name} has missing labels (NaN or None).")
    return labels.ravel()
