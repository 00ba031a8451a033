"""Every learner behaves as scikit-learn expects."""

import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from widthwise import (
    CertifiedClassifier,
    DistanceSpace,
    HalfSpaceClassifier,
    MaxWidthClassifier,
    WidthVoteClassifier,
)

POINTS, SIDES = make_moons(120, noise=0.1, random_state=0)
MATRIX = cdist(POINTS, POINTS)
LEARNERS = {
    "half-space": HalfSpaceClassifier,
    "max-width": MaxWidthClassifier,
    "vote": WidthVoteClassifier,
    "budget": lambda metric: WidthVoteClassifier(metric, max_prototypes=8),
    "certified": lambda metric: CertifiedClassifier(WidthVoteClassifier(metric), random_state=0),
    "certified half-space": lambda metric: CertifiedClassifier(HalfSpaceClassifier(metric), random_state=0),
}
# Whatever an estimator's tags say, these two checks give it what is no matrix of distances. They run only for
# the vote, which has class weights and probabilities, and must end in these refusals.
NOT_DISTANCES = {
    "check_class_weight_classifiers": "This is a similarity",
    "check_decision_proba_consistency": "must be square",
}
each_learner = pytest.mark.parametrize("make", LEARNERS.values(), ids=LEARNERS)


@each_learner
@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_every_estimator_check_passes(make, metric, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    results = check_estimator(make(metric), on_fail=None)
    failures = {each["check_name"]: str(each["exception"]) for each in results if each["status"] != "passed"}
    if metric == "precomputed":
        failures = {name: why for name, why in failures.items() if NOT_DISTANCES.get(name, "\0") not in why}
    assert failures == {}


@each_learner
def test_items_and_their_matrix_cross_validate_alike(make):
    from_items = cross_val_score(make("euclidean"), POINTS, SIDES, cv=3)
    assert from_items.min() > 0.7
    np.testing.assert_array_equal(cross_val_score(make("precomputed"), MATRIX, SIDES, cv=3), from_items)


@each_learner
def test_a_closed_space_is_shared_by_clones_and_survives_pickling(make):
    space, shown = DistanceSpace(MATRIX), np.arange(0, 120, 2)
    model = make(space).fit(shown, SIDES[shown])
    assert clone(model).metric is space
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.widths(space.ids), model.widths(space.ids))
    assert copy.certificate() == model.certificate()


@pytest.mark.parametrize(
    ("learner", "name", "values"),
    [
        (HalfSpaceClassifier, "min_width", [3.0, 0.0]),
        (MaxWidthClassifier, "min_width", [3.0, 0.2]),
        (WidthVoteClassifier, "max_prototypes", [2, 20]),
    ],
)
def test_grid_search_in_a_pipeline(learner, name, values):
    parameter = f"{learner.__name__.lower()}__{name}"
    search = GridSearchCV(make_pipeline(StandardScaler(), learner()), {parameter: values}, cv=3)
    assert search.fit(POINTS, SIDES).best_params_ == {parameter: values[1]}
