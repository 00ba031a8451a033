"""Plots of a fitted model. Each draws on `ax`, or on a new figure, and returns the axes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.utils.validation import check_is_fitted, column_or_1d

from widthwise._text import a_few
from widthwise._types import Array, Floats, Mask
from widthwise.certificates.sure import SureWidth
from widthwise.learn.base import Learner
from widthwise.learn.certified import CertifiedClassifier
from widthwise.learn.sample import require_one_each
from widthwise.report import fit_charts
from widthwise.report.item_map import ItemMap
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import in_order_of, row_ids_of
from widthwise.space.training import SpaceTraining, Training, read_training


def plot_class_errors(
    model: Any, X: Any = None, y: Any = None, *, delta: float = 0.05, ax: Axes | None = None
) -> Axes:
    """The error rate on each true class, as measured on `X` and `y`, for any classifier.

    Without them, a `CertifiedClassifier` shows its held-out items, and each class's certificate.
    """
    if X is not None or y is not None:
        truth = _truth(model, X, y)
        wrong = pd.Series(_wrong(np.ravel(model.predict(X)), truth)).groupby(truth)
        table = pd.DataFrame({"scored": wrong.size(), "errors": wrong.sum()})
        return fit_charts.draw_class_errors(table, None, ax)
    if not isinstance(model, CertifiedClassifier):
        raise ValueError("Pass X and y: only a CertifiedClassifier has held-out items of its own.")
    certificates = list(model.class_certificates(delta).values())
    columns = {
        "scored": model.holdout_sizes_,
        "errors": model.holdout_errors_,
        "bound": [each.bound for each in certificates],
    }
    return fit_charts.draw_class_errors(pd.DataFrame(columns, model.classes_), certificates[0].confidence, ax)


def plot_map(model: Any, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """A map of up to 1,000 items, by their principal coordinates, with the prototypes outlined.

    `X` and `y` are what the model was fitted on. In the closed setting, the rest of the space is grey.
    """
    check_is_fitted(model)
    learner = model.estimator_ if isinstance(model, CertifiedClassifier) else model
    if not isinstance(learner, Learner):
        raise TypeError(f"A map needs a widthwise learner, which has prototypes; got {learner!r}.")
    training, truth = read_training(X, y, learner.metric, learner.metric_params), _truth(model, X, y)
    require_one_each(truth, len(training), "label")
    if isinstance(training, SpaceTraining):
        distances, labels = training.space.distances, np.full(len(training.space), None, object)
        labels[training.members] = truth
        return fit_charts.draw_map(ItemMap.of(distances, labels, model.prototypes_), ax)
    _require_fitted_items(model, learner, X, training)
    return fit_charts.draw_map(ItemMap.of(training.distances, truth, model.prototypes_), ax)


def plot_margins(model: Any, X: Any, y: Any, *, ax: Axes | None = None) -> Axes:
    """A histogram of the margins of `X`: right answers to the right of zero, and wrong ones to the left."""
    return fit_charts.draw_margins(*_judge(model, X, y), ax)


def plot_error_by_share(
    model: Any, X: Any, y: Any, *, sure: SureWidth | None = None, ax: Axes | None = None
) -> Axes:
    """The error measured on `X` if only the widest answers are given, against the share that are.

    `sure`, from `CertifiedClassifier.sure_width`, adds its one certified point.
    """
    return fit_charts.draw_error_by_share(*_judge(model, X, y), sure, ax)


def plot_bounds(model: Any, *, delta: float = 0.05, ax: Axes | None = None) -> Axes:
    """Each certificate that the model offers. The least, picked after seeing them all, is not certified."""
    # With no method to offer, the model's own refusal says what to do.
    certificates = [model.certificate(method, delta) for method in model.certificate_methods_ or [None]]
    return fit_charts.draw_bounds(certificates, getattr(model, "baseline_error_", None), ax)


def _truth(model: Any, X: Any, y: Any) -> Array:
    """`y` in the order of `X`, matched by id as it is in fitting."""
    if X is None or y is None:
        raise ValueError("Pass both the items, X, and their labels, y.")
    metric = getattr(model, "metric", None)
    ids = read_training(X, y, metric, None).label_ids if isinstance(metric, DistanceSpace) else row_ids_of(X)
    truth: Array = column_or_1d(in_order_of(ids, y, "y"))
    if pd.isna(truth).any():
        raise ValueError("y has missing labels (NaN or None). Plot the labelled items alone.")
    return truth


def _wrong(predicted: Array, truth: Array) -> Mask:
    require_one_each(truth, len(predicted), "label")
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError(
            f"Text never equals a number: y holds {a_few(pd.unique(truth))}, "
            f"but the model answers {a_few(pd.unique(predicted))}."
        )
    wrong: Mask = predicted != truth
    return wrong


def _judge(model: Any, X: Any, y: Any) -> tuple[Floats, Mask]:
    if not hasattr(model, "predict_with_widths"):
        raise TypeError(f"This plot needs a widthwise learner, which has widths; got {model!r}.")
    truth = _truth(model, X, y)
    predicted, widths = model.predict_with_widths(X)
    return widths, _wrong(predicted, truth)


def _require_fitted_items(model: Any, learner: Learner, X: Any, training: Training) -> None:
    """Prototypes are positions among the fitted items, so on any others the wrong ones would be marked."""
    first = slice(2)
    if model.prototypes_.max() >= len(training) or not np.allclose(
        training.distances.select(first, model.prototypes_).compute(),
        learner._to_prototypes(X).select(first).compute(),
    ):
        raise ValueError("A map needs the X that the model was fitted on, whole and in the same order.")
