import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import beta
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from widthwise import CertifiedClassifier, DistanceSpace, HalfSpaceClassifier, WidthVoteClassifier, certify

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(200, 2))
LABELS = np.where(POINTS[:, 0] + 0.4 * RANDOM.normal(size=200) > 0.5, "rare", "common")
DISTANCES = cdist(POINTS, POINTS)


def clopper_pearson(errors, size):
    return beta.ppf(0.95, errors + 1, size - errors)


@pytest.mark.parametrize(
    ("estimator", "X"),
    [
        (HalfSpaceClassifier(), POINTS),
        (HalfSpaceClassifier("precomputed"), DISTANCES),
        (LogisticRegression(), POINTS),
        (KNeighborsClassifier(metric="precomputed"), DISTANCES),
        (SVC(kernel="precomputed"), np.exp(-DISTANCES)),
        (make_pipeline(HalfSpaceClassifier("precomputed")), DISTANCES),
        (GridSearchCV(HalfSpaceClassifier("precomputed"), {"min_width": [0, 1]}, cv=2), DISTANCES),
        (
            GridSearchCV(HalfSpaceClassifier(DistanceSpace(DISTANCES)), {"min_width": [0]}, cv=2),
            np.arange(200),
        ),
        (make_pipeline(FunctionTransformer(lambda D: np.exp(-D)), SVC(kernel="precomputed")), DISTANCES),
        # Negating whole numbers without a sign gives other features than negating floats.
        (make_pipeline(FunctionTransformer(np.negative), SVC()), (10 * DISTANCES).astype(np.uint8)),
    ],
)
def test_the_model_that_predicts_is_the_one_certified(estimator, X):
    model = CertifiedClassifier(estimator, random_state=3).fit(X, LABELS)
    held = model.holdout_positions_
    errors = np.count_nonzero(model.predict(X)[held] != LABELS[held])
    assert sorted([*held, *model.fit_positions_]) == list(range(200))
    assert model.certificate().sample_size == 50
    assert model.certificate().bound == pytest.approx(clopper_pearson(errors, 50))


def test_held_out_items_have_no_part_in_the_fit():
    def fit(distances, labels):
        return CertifiedClassifier(HalfSpaceClassifier("precomputed"), random_state=1).fit(distances, labels)

    model = fit(DISTANCES, LABELS)
    held = model.holdout_positions_
    distances, labels = DISTANCES.copy(), LABELS.copy()
    distances[held], distances[:, held], labels[held] = 9, 7, "rare"
    assert fit(distances, labels).prototypes_.tolist() == model.prototypes_.tolist()


def test_held_out_items_have_no_part_in_the_thresholds_even_with_a_class_of_their_own():
    def fit(points, labels):
        return CertifiedClassifier(WidthVoteClassifier(), random_state=1).fit(points, labels)

    model = fit(POINTS, LABELS)
    points, labels = POINTS.copy(), LABELS.copy()
    points[model.holdout_positions_], labels[model.holdout_positions_] = 50, "new"
    other = fit(points, labels)
    assert np.array_equal(other.widths(POINTS), model.widths(POINTS))
    assert np.array_equal(other._sure.deciles, model._sure.deciles)
    assert other.certificate().bound == other.class_certificates()["new"].bound == 1


@pytest.mark.parametrize(
    "X",
    [
        DISTANCES,
        DISTANCES.tolist(),
        DISTANCES * np.linspace(1, 2, 200),
        np.exp(-DISTANCES * np.linspace(1, 2, 200)),
        POINTS @ POINTS.T,
        pd.DataFrame(DISTANCES).rename(index=str, columns=str).iloc[:, ::-1],
    ],
)
def test_a_matrix_that_is_read_as_features_loses_its_held_out_columns(X):
    model = CertifiedClassifier(KNeighborsClassifier(), random_state=0).fit(X, LABELS)
    assert (model.estimator_.n_features_in_, model.n_features_in_) == (150, 200)


def test_features_that_happen_to_be_square_are_all_kept():
    features = np.random.default_rng(0).random((200, 200))
    model = CertifiedClassifier(KNeighborsClassifier(), random_state=0).fit(features, LABELS)
    assert model.estimator_.n_features_in_ == 200
    assert "an item's features depend on that item alone" in model.certificate().assumptions


def test_a_kernel_that_is_read_as_vectors_is_refused():
    with pytest.raises(ValueError, match="certificate may be false"):
        CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(np.exp(-DISTANCES), LABELS)


@pytest.mark.parametrize("wrap", [lambda frozen: frozen, CalibratedClassifierCV, make_pipeline])
def test_a_frozen_classifier_is_refused(wrap):
    frozen = FrozenEstimator(KNeighborsClassifier(1).fit(POINTS, LABELS))
    with pytest.raises(ValueError, match="may already have seen the held-out items"):
        CertifiedClassifier(wrap(frozen)).fit(POINTS, LABELS)


def test_a_certificate_is_always_that_of_the_model_that_predicts():
    model = CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(POINTS, LABELS)
    certificate, predicted = model.certificate(), model.predict(POINTS)
    model.set_params(holdout=0.5, estimator__metric="chebyshev")
    assert model.certificate() == certificate
    assert np.array_equal(model.predict(POINTS), predicted)
    assert model.fit(POINTS, LABELS).certificate().sample_size == 100
    with pytest.raises(ValueError, match="two classes"):
        model.fit(POINTS, ["rare"] * 200)
    for ask in model.certificate, model.class_certificates, lambda: model.sure_width(0.1):
        with pytest.raises(NotFittedError):
            ask()


def test_prototypes_are_positions_in_the_whole_sample():
    table = pd.DataFrame(DISTANCES, *[[f"s{index}" for index in range(200)]] * 2)
    model = CertifiedClassifier(HalfSpaceClassifier("precomputed"), random_state=0).fit(table, LABELS)
    first, second = model.prototypes_
    assert model.prototype_ids_.tolist() == [f"s{first}", f"s{second}"]
    expected = np.where(DISTANCES[:, second] < DISTANCES[:, first], "rare", "common")
    assert (model.predict(table[model.prototype_ids_[::-1]]) == expected).all()


def test_the_seed_is_fresh_unless_given_and_then_an_assumption():
    fresh = [CertifiedClassifier(HalfSpaceClassifier()).fit(POINTS, LABELS) for _ in range(2)]
    again = CertifiedClassifier(HalfSpaceClassifier(), random_state=fresh[0].seed_).fit(POINTS, LABELS)
    assert set(fresh[0].holdout_positions_) != set(fresh[1].holdout_positions_)
    assert set(fresh[0].holdout_positions_) == set(again.holdout_positions_)
    assert "seed" in again.certificate().assumptions[-1]
    assert "seed" not in " ".join(fresh[0].certificate().assumptions)


def test_groups_are_split_whole_and_counted_once():
    groups = np.arange(200) // 5
    model = CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(POINTS, LABELS, groups=groups)
    held = groups[model.holdout_positions_]
    assert len(held) == len(set(held)) == model.certificate().sample_size == 10
    assert not set(held) & set(groups[model.fit_positions_])
    assert "groups" in model.certificate().population


def test_too_few_groups_and_groups_in_a_closed_space_are_refused():
    with pytest.raises(ValueError, match="too few groups: of 2 groups"):
        CertifiedClassifier(HalfSpaceClassifier()).fit(POINTS, LABELS, groups=np.arange(200) % 2)
    closed = CertifiedClassifier(HalfSpaceClassifier(DistanceSpace(DISTANCES)))
    with pytest.raises(ValueError, match="closed setting"):
        closed.fit(np.arange(200), LABELS, groups=np.arange(200))


def test_too_few_items_are_said_to_be():
    model = CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(POINTS[:12], [0, 1] * 6)
    assert "too few held-out items" in str(model.certificate())


def test_each_class_has_its_own_certificate_beside_the_baseline():
    model = CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(POINTS, LABELS)
    truth, predicted = LABELS[model.holdout_positions_], model.predict(POINTS[model.holdout_positions_])
    assert model.baseline_error_ == np.mean(truth == "rare")
    for name, certificate in model.class_certificates().items():
        errors = np.count_nonzero(predicted[truth == name] != name)
        assert certificate.bound == pytest.approx(clopper_pearson(errors, np.sum(truth == name)))


def test_sure_width_selects_answers_that_meet_the_target():
    random = np.random.default_rng(0)
    points = random.normal(size=(12_000, 1))
    labels = points[:, 0] + 0.5 * random.normal(size=12_000) > 0
    model = CertifiedClassifier(WidthVoteClassifier(), holdout=0.8, random_state=0)
    sure = model.fit(points[:2000], labels[:2000]).sure_width(0.05)
    predicted, widths = model.predict_with_widths(points[2000:])
    accepted = widths >= sure.width
    assert np.mean(predicted != labels[2000:]) > 0.1
    assert np.mean((predicted != labels[2000:])[accepted]) <= sure.certificate.bound == 0.05
    assert accepted.mean() == pytest.approx(sure.share, abs=0.05)
    assert sure.share > 0.4
    assert model.sure_width(0.0001) is None


class SinglePrecision(DummyClassifier):
    def widths(self, X):
        return X[:, 0].astype(np.float32)


def test_single_precision_widths_are_accepted_as_they_were_tested():
    """Only the items of width 1 are safe. In single precision the others would reach a threshold of 0.7."""
    risky = np.arange(2000) % 2 == 0
    X, y = np.where(risky, 0.7, 1)[:, None], np.arange(2000) % 4 == 0
    model = CertifiedClassifier(SinglePrecision(), random_state=0).fit(X, y)
    assert not (model.widths(X)[risky] >= 0.7).any()
    assert np.array_equal(model.widths(X) >= model.sure_width(0.05).width, ~risky)


@pytest.mark.parametrize(
    ("method", "cause"),
    [("finite-class", "closed setting"), ("holdout", "CertifiedClassifier"), ("magic", "Unknown")],
)
def test_a_method_that_does_not_apply_says_why(method, cause):
    with pytest.raises(ValueError, match=cause):
        HalfSpaceClassifier("precomputed").fit(DISTANCES, LABELS).certificate(method)


@pytest.mark.parametrize(("ids", "cause"), [([*range(50), 0], "repeated"), (range(200), "every item")])
def test_pool_refuses_repeats_and_a_fully_labelled_space(ids, cause):
    model = HalfSpaceClassifier(DistanceSpace(DISTANCES)).fit(list(ids), LABELS[list(ids)])
    assert "pool" not in model.certificate_methods_
    with pytest.raises(ValueError, match=cause):
        model.certificate("pool")


def test_certify_matches_series_by_id_and_refuses_text_against_numbers():
    truth = pd.Series([0, 0, 1, 1], index=list("abcd"))
    assert certify(truth, truth[::-1]).sample_error == 0
    with pytest.raises(ValueError, match="Text never equals a number"):
        certify([0, 1], ["0", "1"])
