import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from widthwise import CertifiedClassifier, DistanceSpace, HalfSpaceClassifier, certify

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


def test_prototypes_are_positions_in_the_whole_sample():
    table = pd.DataFrame(DISTANCES, *[[f"s{index}" for index in range(200)]] * 2)
    model = CertifiedClassifier(HalfSpaceClassifier("precomputed")).fit(table, LABELS)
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
    model = CertifiedClassifier(HalfSpaceClassifier()).fit(POINTS, LABELS, groups=groups)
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
    points = random.normal(size=(22_000, 1))
    labels = points[:, 0] + 0.5 * random.normal(size=22_000) > 0
    model = CertifiedClassifier(HalfSpaceClassifier(), holdout=0.8, random_state=0)
    sure = model.fit(points[:2000], labels[:2000]).sure_width(0.05)
    predicted, widths = model.predict_with_widths(points[2000:])
    accepted = widths >= sure.width
    assert np.mean(predicted != labels[2000:]) > 0.1
    assert np.mean((predicted != labels[2000:])[accepted]) <= sure.certificate.bound == 0.05
    assert accepted.mean() == pytest.approx(sure.share, abs=0.05)
    assert sure.share > 0.4
    assert model.sure_width(0.0001) is None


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
