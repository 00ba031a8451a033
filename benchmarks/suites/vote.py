"""The vote against a tuned SVC, tuned nearest neighbours and medoids, on each task's fixed splits."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

import numpy as np
from dtaidistance import dtw
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import peers
from benchmarks.harness import Table, geometric_mean, seconds, timed
from benchmarks.tasks import Tasks
from widthwise import CertifiedClassifier, WidthVoteClassifier, certify

ERRORS = ["vote", "SVC", "kNN", "vote, small budget", "medoids", "vote's bound", "SVC's bound"]
TIMES = ["vote s", "SVC s", "times faster"]


def run(tasks: Tasks) -> Iterator[Table]:
    table = Table(
        "Test error and 25% hold-out certificates in %, and the time to fit", ["task", *ERRORS, *TIMES]
    )
    for task in tasks:
        matrix = task.matrix()
        measured = [_measure(matrix, task.labels, *split, seed) for seed, split in enumerate(task.splits())]
        *errors, ours, theirs = map(fmean, zip(*measured, strict=True))
        table.add(task.name, *(f"{100 * error:.2f}" for error in errors), ours, theirs, theirs / ours)
    means = (f"{fmean(map(float, table.column(name))):.2f}" for name in ERRORS)
    table.add("mean", *means, *(geometric_mean(table.column(name)) for name in TIMES))
    yield table
    yield _expensive_predictions()


def _measure(matrix: np.ndarray, labels: np.ndarray, train: np.ndarray, test: np.ndarray, seed: int) -> tuple:
    square, rows, known = matrix[np.ix_(train, train)], matrix[np.ix_(test, train)], labels[train]
    vote, ours = timed(partial(WidthVoteClassifier("precomputed").fit, square, known))
    svc, theirs = timed(partial(peers.tuned_svc, square, known))
    small = WidthVoteClassifier("precomputed", max_prototypes=peers.small_budget(known)).fit(square, known)
    predictors = [
        vote.predict,
        svc,
        peers.tuned_knn(square, known),
        small.predict,
        peers.medoid_regression(square, known),
    ]
    errors = [np.mean(predict(rows) != labels[test]) for predict in predictors]

    certified = CertifiedClassifier(WidthVoteClassifier("precomputed"), random_state=seed).fit(square, known)
    fitted, held = certified.fit_positions_, certified.holdout_positions_
    predicted = peers.tuned_svc(square[np.ix_(fitted, fitted)], known[fitted])(square[np.ix_(held, fitted)])
    return *errors, certified.certificate().bound, certify(known[held], predicted).bound, ours, theirs


def _expensive_predictions() -> Table:
    """Both are given the same Python function, and one thread."""
    random, metric = np.random.default_rng(0), partial(dtw.distance_fast, use_pruning=False)
    table = Table(
        "Predicting 100 series at the small budget, with DTW as a callable",
        ["training items", "kNN s", "vote s", "times faster"],
    )
    for size in (200, 600):
        series = random.normal(size=(size + 100, 100)).cumsum(axis=1)
        labels, train, new = series[:size, -1] > 0, series[:size], series[size:]
        knn = KNeighborsClassifier(metric=metric, algorithm="brute").fit(train, labels)
        vote = WidthVoteClassifier(metric, max_prototypes=peers.small_budget(labels), n_jobs=1)
        vote.fit(train, labels)
        theirs, ours = (seconds(partial(model.predict, new)) for model in (knn, vote))
        table.add(size, theirs, ours, theirs / ours)
    return table
