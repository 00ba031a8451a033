import itertools
import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from benchmarks.tasks import Tasks
from tests.geometry.brute_widths import any_distance, plain_margins, plain_widths
from widthwise import CertifiedClassifier, DistanceSpace
from widthwise.certificates.labelling import certify_labelling
from widthwise.certificates.methods import NotApplicableError
from widthwise.learn.max_width import MaxWidthClassifier
from widthwise.learn.width_search import search

POINTS, SIDES = make_moons(900, noise=0.35, random_state=0)
MOONS = DistanceSpace.from_items(POINTS[:400])
SHOWN = np.arange(0, 400, 2)


@pytest.mark.parametrize(("classes", "largest"), [(2, 7), (3, 5)])
def test_no_labelling_has_fewer_narrow_margins(classes, largest):
    random = np.random.default_rng(classes)
    for _ in range(60):
        size = random.integers(2, largest + 1)
        matrix, ids = any_distance(random, size), random.integers(0, size, random.integers(classes, 10))
        y, space = np.arange(len(ids)) % classes, DistanceSpace(matrix)
        every = np.array(
            [plain_margins(matrix, h, ids, y) for h in itertools.product(range(classes), repeat=size)]
        )
        curve = MaxWidthClassifier(space).margin_curve(ids, y, np.arange(0.5, matrix.max() + 0.1, 0.5))
        assert np.array_equal(curve.margin_errors, [(every < w).mean(axis=1).min() for w in curve.widths])
        assert np.array_equal(curve.lower_bounds, curve.margin_errors)
        for index in random.integers(0, len(curve.widths), 3):
            width = curve.widths[index]
            model = MaxWidthClassifier(space, min_width=width).fit(ids, y)
            narrow = plain_margins(matrix, model.labelling_, ids, y) < width
            assert model.margin_error_ == narrow.mean() == curve.margin_errors[index]
            assert model.margin_error_lower_bound_ == model.margin_error_
            assert np.array_equal(model.prototypes_, np.unique(ids[~narrow]))
            assert np.array_equal(model.widths(range(size)), plain_widths(matrix, model.labelling_))


@pytest.mark.parametrize(
    ("matrix", "ids", "width", "error"),
    [
        pytest.param([[1, 1], [1, 1]], [0, 0], 1, 0.5, id="an item is in its own ball"),
        pytest.param([[0, 1], [1, 0]], [0, 1], 1, 0, id="balls are open"),
        pytest.param([[0, 1, 2], [1, 0, 1], [2, 1, 0]], [0, 2], 2, 0.5, id="balls meet on unlabelled items"),
        pytest.param([[0, 2, 2], [2, 0, 2], [1, 1, 0]], [0, 1], 2, 0, id="balls are rows"),
    ],
)
def test_the_edge_cases_of_the_reduction(matrix, ids, width, error):
    assert MaxWidthClassifier(DistanceSpace(matrix), min_width=width).fit(ids, [0, 1]).margin_error_ == error


def test_an_item_in_no_kept_ball_takes_the_class_of_the_nearest_kept():
    model = MaxWidthClassifier(MOONS, min_width=0.1).fit(SHOWN, SIDES[SHOWN])
    to_kept = MOONS.matrix[:, model.prototypes_]
    assert (to_kept.min(axis=1) >= 0.1).sum() > 50
    assert np.array_equal(model.labelling_, SIDES[model.prototypes_[to_kept.argmin(axis=1)]])


def test_a_new_item_takes_the_nearest_kept_class_and_is_as_wide_as_the_next_is_far():
    y = np.where(POINTS[:300, 0] > 1, "far", np.array(["low", "high"])[SIDES[:300]])
    model = MaxWidthClassifier(min_width=0.15).fit(POINTS[:300], y)
    to_kept, classes = cdist(POINTS[300:], POINTS[model.prototypes_]), y[model.prototypes_]
    predicted = model.predict(POINTS[300:])
    assert np.array_equal(predicted, classes[to_kept.argmin(axis=1)])
    assert model.widths(POINTS[300:]) == pytest.approx(
        np.where(predicted[:, None] != classes, to_kept, np.inf).min(1)
    )
    assert model.certificate_methods_ == ()
    with pytest.raises(NotApplicableError, match="closed setting"):
        model.certificate("cells")


def test_where_one_class_is_kept_the_width_is_the_diameter():
    model = MaxWidthClassifier(min_width=3).fit([[0], [1], [2], [3]], list("aaba"))
    assert (model.predict([[2]]), model.widths([[2]])) == ("a", 3)


def test_auto_beats_the_nearest_neighbour_on_noise_in_any_unit():
    matrix, to_train = cdist(POINTS[:400], POINTS[:400]), cdist(POINTS[400:], POINTS[:400])
    model = MaxWidthClassifier("precomputed").fit(matrix, SIDES[:400])
    assert model.score(to_train, SIDES[400:]) > np.mean(SIDES[to_train.argmin(axis=1)] == SIDES[400:]) + 0.02
    scaled = MaxWidthClassifier("precomputed").fit(matrix * 2.0**-40, SIDES[:400])
    assert scaled.min_width_ == model.min_width_ * 2.0**-40
    fixed = MaxWidthClassifier("precomputed", min_width=model.min_width_).fit(matrix, SIDES[:400])
    assert np.array_equal(fixed.prototypes_, model.prototypes_)


def test_auto_beats_the_nearest_neighbour_on_real_tasks(shared):
    gains = []
    for task in Tasks(shared / "tasks"):
        if len(task) < 2100:
            matrix, labels, (train, test) = task.matrix(), task.labels, next(task.splits())
            model = MaxWidthClassifier("precomputed").fit(matrix[np.ix_(train, train)], labels[train])
            to_train = matrix[np.ix_(test, train)]
            nearest = np.mean(labels[train][to_train.argmin(axis=1)] == labels[test])
            gains.append(model.score(to_train, labels[test]) - nearest)
    assert np.mean(gains) > 0


def test_auto_takes_any_small_sample():
    random = np.random.default_rng(0)
    for _ in range(60):
        size, classes = random.integers(2, 6), random.integers(2, 5)
        matrix, ids = any_distance(random, size), random.integers(0, size, random.integers(2, 8))
        y = np.arange(len(ids)) % classes
        model = MaxWidthClassifier(DistanceSpace(matrix)).fit(ids, y)
        assert model.min_width_ in matrix[matrix > 0]
        assert model.margin_error_ == np.mean(
            plain_margins(matrix, model.labelling_, ids, y) < model.min_width_
        )


@pytest.mark.parametrize("dtype", ["u1", "i8", "f2", ">f8"])
def test_threads_and_the_type_of_a_memory_map_change_nothing(dtype, tmp_path, monkeypatch):
    matrix, y = np.rint(40 * MOONS.matrix), SIDES[SHOWN] + (POINTS[SHOWN, 0] > 1)
    plain = MaxWidthClassifier(DistanceSpace(matrix), n_jobs=1).fit(SHOWN, y)
    monkeypatch.setattr(search, "_CELLS_WORTH_THREADS", 0)
    np.save(tmp_path / "matrix.npy", matrix.astype(dtype))
    mapped = MaxWidthClassifier(DistanceSpace(np.load(tmp_path / "matrix.npy", mmap_mode="r")), n_jobs=2)
    assert np.array_equal(mapped.fit(SHOWN, y).labelling_, plain.labelling_)
    assert np.array_equal(mapped.margin_curve(SHOWN, y), plain.margin_curve(SHOWN, y))


def test_the_default_curve_rises_to_the_smaller_class_and_fits_nothing():
    model = MaxWidthClassifier(MOONS)
    widths, errors, _ = model.margin_curve(SHOWN, SIDES[SHOWN])
    assert (len(widths), widths[-1]) == (50, MOONS.diameter)
    assert (np.diff(errors) >= 0).all()
    assert errors[0] < 0.05
    assert errors[-1] == np.bincount(SIDES[SHOWN]).min() / 200
    assert not hasattr(model, "classes_")


def test_the_closed_model_certifies_its_labelling_and_predicts_by_lookup():
    y = np.array(["low", "high"])[SIDES[SHOWN]]
    model = pickle.loads(pickle.dumps(MaxWidthClassifier(MOONS).fit(SHOWN, y)))
    assert model.certificate_methods_ == ("cells", "covering-width")
    for method in model.certificate_methods_:
        assert model.certificate(method) == certify_labelling(MOONS, model.labelling_, SHOWN, y, method)
    no_distances = type(MOONS.distances)(None, np.array([7, 3, 7]), model.prototypes_)
    assert np.array_equal(model.predict(no_distances), model.labelling_[[7, 3, 7]])


@pytest.mark.parametrize(
    ("metric", "X"), [("euclidean", POINTS[:400]), ("precomputed", MOONS.matrix), (MOONS, np.arange(400))]
)
def test_inside_a_certified_classifier(metric, X):
    model = CertifiedClassifier(MaxWidthClassifier(metric), random_state=0).fit(X, SIDES[:400])
    wrong = (model.predict(X) != SIDES[:400])[model.holdout_positions_]
    assert model.certificate().sample_error == wrong.mean() < 0.2
    assert np.isin(model.prototypes_, model.fit_positions_).all()
    assert model.sure_width(0.3).share > 0.2


@pytest.mark.parametrize(
    ("matrix", "width", "message"),
    [
        ([[0, -1, 1], [-1, 0, 1], [1, 1, 0]], 1, "the least is -1"),
        (np.zeros((3, 3)), "auto", "Every distance is zero"),
        (1 - np.eye(3), 1.5, "at most the greatest distance, 1.0"),
        (1 - np.eye(3), 0, "min_width"),
        (1 - np.eye(3), "widest", "min_width"),
    ],
)
def test_what_has_no_width_is_refused(matrix, width, message):
    with pytest.raises(ValueError, match=message):
        MaxWidthClassifier("precomputed", min_width=width).fit(matrix, [0, 1, 1])


@pytest.mark.parametrize("widths", [[], 0.5, [0.5, np.nan], [0]])
def test_bad_widths_for_a_curve_are_refused(widths):
    with pytest.raises(ValueError, match="width"):
        MaxWidthClassifier(MOONS).margin_curve(SHOWN, SIDES[SHOWN], widths)
