"""What a scientist would otherwise use on a matrix of distances. Each is fitted on `train`, the square
matrix of the training items, and returns a function from new items' rows to their classes."""

from collections.abc import Callable
from itertools import product

import kmedoids
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

Predictor = Callable[[np.ndarray], np.ndarray]
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def small_budget(labels: np.ndarray) -> int:
    """A twentieth of the training items, and at least two a class."""
    return max(len(labels) // 20, 2 * len(np.unique(labels)))


def tuned_knn(train: np.ndarray, labels: np.ndarray) -> Predictor:
    grid = {"n_neighbors": [1, 3, 5, 9, 15, 31]}
    return GridSearchCV(KNeighborsClassifier(metric="precomputed"), grid, cv=FOLDS).fit(train, labels).predict


def tuned_svc(train: np.ndarray, labels: np.ndarray) -> Predictor:
    """The kernel exp(-V / s), for three kinds of V, three scales s and three values of C."""
    forms = [lambda rows: rows, np.square, lambda rows: euclidean_distances(rows, train, squared=True)]
    tried = []
    for form in forms:
        values = form(train).astype(np.float64)
        median = np.median(values)
        for factor in (0.25, 1, 4):
            kernel = np.exp(-values / (factor * median))
            folds = [
                (kernel[np.ix_(fit, fit)], labels[fit], kernel[np.ix_(held, fit)], labels[held])
                for fit, held in FOLDS.split(kernel, labels)
            ]
            scores = np.zeros(3)
            for (number, strength), fold in product(enumerate((1, 10, 100)), folds):
                scores[number] += SVC(C=strength, kernel="precomputed").fit(*fold[:2]).score(*fold[2:])
            tried.append((scores.max(), form, factor * median, 10.0 ** scores.argmax()))
    _, form, scale, strength = max(tried, key=lambda each: each[0])
    model = SVC(C=strength, kernel="precomputed").fit(np.exp(-form(train) / scale), labels)
    return lambda rows: model.predict(np.exp(-form(rows) / scale))


def medoid_regression(train: np.ndarray, labels: np.ndarray) -> Predictor:
    """Logistic regression on the distances to the small budget of FasterPAM medoids."""
    medoids = kmedoids.fasterpam(train, small_budget(labels), random_state=0, n_cpu=1).medoids
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(train[:, medoids], labels)
    return lambda rows: model.predict(rows[:, medoids])
