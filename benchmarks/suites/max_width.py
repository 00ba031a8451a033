"""The max-width learner against a matrix product with SciPy's matching, and the bounds on its labelling."""

import statistics
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching

from benchmarks.harness import Table, geometric_mean, seconds, timed
from benchmarks.tasks import Task, Tasks
from widthwise import DistanceSpace, MaxWidthClassifier, NotApplicableError, certify_labelling
from widthwise.bounds import covering_width_bound
from widthwise.geometry import cover

SPACE_SIZE, LABELLED_SHARE = 5000, 0.6
QUANTILES = (0.01, 0.05)
SPEED = ["data", "N", "m", "quantile", "margin error", "baseline s", "fit s", "times faster"]
CURVE = ["data", "baseline fit s", "curve s", "baseline fits", '"auto" fit s']
ACCURACY = ["data", "1-NN error %", "max-width error %", "margin error %", "its lower bound %"]
BOUNDS = [
    "data",
    "unlabelled error",
    "cells",
    "cells s",
    "Theorem 6.1, best width",
    "s, with the audit",
    "Theorem 6.1, the fit's width",
    "times cells",
]


def run(tasks: Tasks) -> Iterator[Table]:
    speed = Table("A max-width fit at one width, the commonest class against the rest", SPEED)
    curve = Table("The margin error at 50 widths, up to the 5% quantile of the distances", CURVE)
    bounds = Table('Certificates of the "auto" labelling, unclipped, at 95%', BOUNDS)
    for task in tasks.large():
        space, labels, ids = _closed_problem(task)
        sampled = space.matrix[::10]
        baselines = []
        for quantile in QUANTILES:
            error, baseline, fit = _race(space, ids, labels[ids], float(np.quantile(sampled, quantile)))
            speed.add(task.name, len(space), len(ids), quantile, error, baseline, fit, baseline / fit)
            baselines.append(baseline)
        widths = np.quantile(sampled[sampled > 0], np.linspace(0.001, QUANTILES[-1], 50))
        curve.add(task.name, *_time_curve(space, ids, labels[ids], widths, statistics.mean(baselines)))
        bounds.add(task.name, *_bounds(space, ids, labels))
    speed.add("geometric mean", *[None] * 6, geometric_mean(speed.column("times faster")))
    yield from (speed, curve, bounds)

    accuracy = Table('Test error with min_width="auto", the mean of three splits', ACCURACY)
    for task in tasks:
        accuracy.add(task.name, *_errors(task))
    accuracy.add("mean", *(statistics.mean(accuracy.column(name)) for name in ACCURACY[1:]))
    yield accuracy


def _closed_problem(task: Task) -> tuple[DistanceSpace, np.ndarray, np.ndarray]:
    """A space of some of the task's items, their labels, and the ids of those that a learner is shown."""
    random = np.random.default_rng(0)
    chosen = random.permutation(len(task))[:SPACE_SIZE]
    classes, counts = np.unique(task.labels, return_counts=True)
    ids = random.choice(len(chosen), round(LABELLED_SHARE * len(chosen)), replace=False)
    space = DistanceSpace(task.matrix()[np.ix_(chosen, chosen)])
    return space, task.labels[chosen] == classes[counts.argmax()], ids


def _plain_margin_error(matrix: np.ndarray, ids: np.ndarray, y: np.ndarray, width: float) -> float:
    """By Konig's theorem, a greatest matching of the conflicts is as large as their least vertex cover."""
    positive, negative = ((matrix[ids[side]] < width).astype(np.float32) for side in (y, ~y))
    conflicts = sparse.csr_array(positive @ negative.T > 0)
    return np.count_nonzero(maximum_bipartite_matching(conflicts) >= 0) / len(ids)


def _race(space: DistanceSpace, ids: np.ndarray, y: np.ndarray, width: float) -> tuple[float, float, float]:
    width = float(np.float32(width))  # NumPy compares the baseline's distances in single precision.
    model = MaxWidthClassifier(space, min_width=width)
    fit = seconds(lambda: model.fit(ids, y), repeats=7)
    baseline = seconds(lambda: _plain_margin_error(space.matrix, ids, y, width), repeats=7)
    assert model.margin_error_ == _plain_margin_error(space.matrix, ids, y, width)
    return model.margin_error_, baseline, fit


def _time_curve(
    space: DistanceSpace, ids: np.ndarray, y: np.ndarray, widths: np.ndarray, baseline: float
) -> tuple:
    model = MaxWidthClassifier(space)
    curve = seconds(lambda: model.margin_curve(ids, y, widths))
    return baseline, curve, curve / baseline, seconds(lambda: model.fit(ids, y))


def _bounds(space: DistanceSpace, ids: np.ndarray, labels: np.ndarray) -> tuple:
    model = MaxWidthClassifier(space).fit(ids, labels[ids])
    error = float(np.delete(model.labelling_ != labels, ids).mean())
    sample = space, model.labelling_, ids, labels[ids]
    cells, cells_time = timed(lambda: certify_labelling(*sample).bound)
    try:
        best, best_time = timed(lambda: certify_labelling(*sample, "covering-width").unclipped)
    except NotApplicableError:
        return error, cells, cells_time, "no pseudo-metric", None, None, None
    centres = len(cover(space, model.min_width_ / 12))
    terms = model.margin_error_, centres, model.min_width_
    at_fit = float(covering_width_bound(len(ids), *terms, diameter=space.diameter))
    return error, cells, cells_time, best, best_time, at_fit, at_fit / cells


def _errors(task: Task) -> list[float]:
    matrix, labels, rows = task.matrix(), task.labels, []
    for train, test in task.splits():
        model = MaxWidthClassifier("precomputed").fit(matrix[np.ix_(train, train)], labels[train])
        to_train = matrix[np.ix_(test, train)]
        predictions = labels[train][to_train.argmin(axis=1)], model.predict(to_train)
        errors = [np.mean(predicted != labels[test]) for predicted in predictions]
        rows.append([*errors, model.margin_error_, model.margin_error_lower_bound_])
    return (100 * np.mean(rows, axis=0)).tolist()
