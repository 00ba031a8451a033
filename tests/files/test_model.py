"""What `save` writes, `load` gives back."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsClassifier

from widthwise import (
    CertifiedClassifier,
    DistanceSpace,
    HalfSpaceClassifier,
    MaxWidthClassifier,
    WidthVoteClassifier,
    load,
    save,
)

RANDOM = np.random.default_rng(0)
CODES = RANDOM.integers(2, size=70)
POINTS = RANDOM.normal(size=(70, 2)) + 2 * CODES[:, None]
MATRIX = cdist(POINTS, POINTS)
IDS = [f"s{number}" for number in range(70)]
WORDS = ["".join(RANDOM.choice(list(["aab", "bcc"][code]), 8)) for code in CODES]
SERIES = [RANDOM.normal(code, 1, (RANDOM.integers(4, 8), 2)) for code in CODES]
SETS = [frozenset(enumerate(word)) for word in WORDS]
TABLE = pd.DataFrame(MATRIX, IDS, IDS)
OLD, NEW = slice(50), slice(50, None)
Y = np.array(["gut", "skin"])[CODES[OLD]]


def unshared(first, second, weight=1):
    return weight * len(first ^ second)


@dataclass
class Scaled:
    weight: float

    def __call__(self, first, second):
        return self.weight * np.abs(first - second).sum()


def split(items):
    return items[OLD], items[NEW]


SETTINGS = {
    "vectors": ({"metric": "minkowski", "metric_params": {"p": 3}}, *split(POINTS)),
    "named columns": ({}, *split(pd.DataFrame(POINTS, IDS, ["x", "y"]))),
    "strings": ({"metric": "levenshtein"}, *split(WORDS)),
    "series": ({"metric": "dtw", "metric_params": {"window": 3}}, *split(SERIES)),
    "function": ({"metric": unshared, "metric_params": {"weight": 2}}, *split(SETS)),
    "partial": ({"metric": partial(unshared, weight=3)}, *split(SETS)),
    "callable object": ({"metric": Scaled(2)}, *split(POINTS)),
    "array": ({"metric": "precomputed"}, *split(MATRIX[:, OLD])),
    "table": ({"metric": "precomputed"}, TABLE.iloc[OLD, OLD], TABLE.iloc[NEW, ::-1]),
    "closed": ({"metric": DistanceSpace(TABLE)}, *split(IDS)),
    "closed, numbered": ({"metric": DistanceSpace(MATRIX)}, *split(np.arange(70))),
}
LEARNERS = [HalfSpaceClassifier, MaxWidthClassifier, WidthVoteClassifier]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def assert_alike(loaded, model, X):
    assert type(loaded) is type(model)
    for name in ("predict", "widths", "decision_function", "predict_proba"):
        if hasattr(model, name):
            np.testing.assert_array_equal(getattr(loaded, name)(X), getattr(model, name)(X), strict=True)
    for name in (
        "classes_",
        "prototypes_",
        "prototype_ids_",
        "n_features_in_",
        "margin_error_",
        "labelling_",
    ):
        np.testing.assert_array_equal(getattr(loaded, name, None), getattr(model, name, None), strict=True)
    if hasattr(model, "explain"):
        assert list(map(str, loaded.explain(X))) == list(map(str, model.explain(X)))
    assert loaded.certificate_methods_ == model.certificate_methods_
    for method in model.certificate_methods_:
        assert loaded.certificate(method, 0.02) == model.certificate(method, 0.02)
    if isinstance(model, CertifiedClassifier):
        assert loaded.class_certificates() == model.class_certificates()
        assert loaded.sure_width(0.9) == model.sure_width(0.9) is not None


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("setting", SETTINGS)
def test_every_learner_comes_back_in_every_setting(path, setting, learner, wrapped):
    parameters, X, new = SETTINGS[setting]
    model = learner(**parameters)
    model = (CertifiedClassifier(model, random_state=0) if wrapped else model).fit(X, Y)
    function = model.metric if callable(model.metric) else None
    save(model, path)
    save(load(path, function), path)  # What was loaded can be saved in its turn.
    assert_alike(load(path, function), model, new)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "y",
    [
        Y.tolist(),
        Y.astype(object),
        pd.Series(Y, dtype="category"),
        np.char.add(Y, "é猫\n"),
        CODES[OLD].tolist(),
        CODES[OLD].astype(np.uint8),
        CODES[OLD].astype(np.float32),
        CODES[OLD].astype(bool),
        np.array(list(CODES[OLD]), dtype=object),
    ],
)
def test_labels_keep_their_type(path, learner, y):
    model = CertifiedClassifier(learner(), random_state=0).fit(POINTS[OLD], y)
    save(model, path)
    assert_alike(load(path), model, POINTS[NEW])


@pytest.mark.parametrize(
    "parameters",
    [
        {"class_weight": {np.int64(0): np.float32(2), 1: 1}},
        {"class_weight": "balanced", "max_prototypes": np.int64(4)},
        {"random_state": None},
    ],
)
def test_parameters_come_back(path, parameters):
    model = CertifiedClassifier(WidthVoteClassifier(**parameters)).fit(POINTS[OLD], CODES[OLD])
    save(model, path)
    loaded = load(path)
    assert loaded.estimator.get_params() == model.estimator.get_params()
    assert (loaded.random_state, loaded.seed_) == (None, model.seed_)
    np.testing.assert_array_equal(loaded.predict_proba(POINTS), model.predict_proba(POINTS))


@pytest.mark.parametrize("seed", [1, np.random.PCG64(1)])
def test_a_random_state_goes_on_where_it_was(path, seed):
    learner = WidthVoteClassifier(random_state=np.random.RandomState(2))
    model = CertifiedClassifier(learner, random_state=np.random.RandomState(seed)).fit(POINTS[OLD], Y)
    save(model, path)
    assert_alike(load(path), model, POINTS[NEW])
    assert_alike(load(path).fit(POINTS[OLD], Y), model.fit(POINTS[OLD], Y), POINTS[NEW])


def test_a_function_must_be_given_again_and_a_name_cannot_be_changed(path):
    save(HalfSpaceClassifier(unshared).fit(SETS[OLD], Y), path)
    with pytest.raises(ValueError, match=r"the function 'unshared'.*metric=function"):
        load(path)
    save(HalfSpaceClassifier().fit(POINTS[OLD], Y), path)
    with pytest.raises(ValueError, match="is 'euclidean', and cannot be changed"):
        load(path, "cosine")


def test_a_closed_model_needs_its_space_only_to_be_refitted(path):
    space = DistanceSpace(TABLE)
    model = HalfSpaceClassifier(space).fit(IDS[OLD], Y)
    save(model, path)
    with pytest.raises(ValueError, match="DistanceSpace that was not saved"):
        load(path).fit(IDS[OLD], Y)
    assert_alike(clone(load(path, space)).fit(IDS[OLD], Y), model, IDS[NEW])


def test_the_file_holds_the_prototypes_and_no_other_item(path):
    points = RANDOM.normal(size=(50, 30))
    model = CertifiedClassifier(WidthVoteClassifier(max_prototypes=4), random_state=0).fit(points, Y)
    save(model, path)
    held = [row for row in range(50) if points[row].tobytes() in path.read_bytes()]
    assert held == sorted(model.prototypes_)


@pytest.mark.parametrize("closed", [False, True])
def test_the_file_holds_no_matrix(path, closed):
    points = RANDOM.normal(size=(300, 2))
    matrix = cdist(points, points)
    model = HalfSpaceClassifier(DistanceSpace(matrix) if closed else "precomputed")
    save(model.fit(range(300) if closed else matrix, points[:, 0] > 0), path)
    assert path.stat().st_size < matrix.nbytes / 20


def test_what_cannot_be_saved_leaves_the_earlier_file(path):
    path.write_text("earlier")
    with pytest.raises(NotFittedError):
        save(HalfSpaceClassifier(), path)
    with pytest.raises(TypeError, match="not a KNeighborsClassifier"):
        save(CertifiedClassifier(KNeighborsClassifier()).fit(POINTS[OLD], Y), path)
    with pytest.raises(TypeError, match="cannot hold a complex"):
        save(HalfSpaceClassifier(lambda a, b: abs(a - b)).fit([1j, 2j, 8j], list("aab")), path)
    assert path.read_text() == "earlier"


def test_a_write_that_fails_leaves_the_earlier_file(path, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError("full")

    path.write_text("earlier")
    monkeypatch.setattr(np, "save", fill_the_disk)
    with pytest.raises(OSError, match="full"):
        save(HalfSpaceClassifier().fit(POINTS[OLD], Y), path)
    assert [each.read_text() for each in path.parent.iterdir()] == ["earlier"]
