import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from widthwise import DistanceSpace, WidthVoteClassifier
from widthwise.learn.voting import training

DIGITS, NUMERALS = load_digits(return_X_y=True)
POINTS, SIDES = make_moons(600, noise=0.25, random_state=0)
MOONS = cdist(POINTS, POINTS)


def curved(size, dimensions=4, seed=0):
    points = np.random.default_rng(seed).normal(size=(size, dimensions))
    return points, points[:, 0] * points[:, 1] + points[:, 2] > 0


@pytest.fixture
def small_memory(monkeypatch):
    """Limits so low that a few thousand items take the paths meant for millions."""
    limits = {"WHOLE_ITEMS": 300, "PILOT_ITEMS": 200, "MOST_PROTOTYPES": 400, "MOST_VOTERS": 900}
    for name, value in limits.items():
        monkeypatch.setattr(training, name, value)


class Counted:
    def __init__(self):
        self.pairs = []

    def __call__(self, item, prototype):
        self.pairs.append((item, prototype))
        return abs(item - prototype)


def test_it_matches_an_svm_and_under_a_budget_nearest_neighbours():
    train, test = np.split(np.random.default_rng(0).permutation(len(DIGITS)), [800])

    def accuracy(model):
        return model.fit(DIGITS[train], NUMERALS[train]).score(DIGITS[test], NUMERALS[test])

    assert accuracy(WidthVoteClassifier()) >= accuracy(SVC(C=10)) - 0.005
    assert accuracy(WidthVoteClassifier(max_prototypes=40)) >= accuracy(KNeighborsClassifier()) - 0.005


@pytest.mark.parametrize("budget", [None, 12])
@pytest.mark.parametrize(("factor", "shift"), [(1e-200, 0), (7.3, 0), (1e200, 0), (1, -3)])
def test_the_unit_and_origin_of_the_distances_change_nothing(budget, factor, shift):
    plain, changed = (
        WidthVoteClassifier("precomputed", max_prototypes=budget)
        .fit(matrix[:400, :400], SIDES[:400])
        .decision_function(matrix[400:, :400])
        for matrix in (MOONS, MOONS * factor + shift)
    )
    np.testing.assert_allclose(changed, plain, atol=1e-3)


def test_fine_structure_is_learned_inside_clusters_that_lie_far_apart():
    random = np.random.default_rng(0)
    points, sides = make_moons(1200, noise=0.1, random_state=0)
    points += 1000 * random.normal(size=(6, 2))[random.integers(6, size=1200)]
    assert WidthVoteClassifier().fit(points[:800], sides[:800]).score(points[800:], sides[800:]) > 0.97


def test_a_stand_in_for_unrelated_does_no_harm():
    matrix = np.where(np.quantile(MOONS, 0.9) < MOONS, 1e30, MOONS)
    model = WidthVoteClassifier("precomputed").fit(matrix[:400, :400], SIDES[:400])
    assert model.score(matrix[400:, :400], SIDES[400:]) > 0.9


@pytest.mark.parametrize("budget", [None, 3])
def test_distances_that_say_nothing_leave_the_commonest_class(budget):
    model = WidthVoteClassifier("precomputed", max_prototypes=budget)
    assert model.fit(np.zeros((9, 9)), list("aabbbbbbc")).predict(np.zeros((1, 9))) == ["b"]


@pytest.mark.parametrize(("size", "candidates"), [(250, 30), (700, 30), (700, 450)])
@pytest.mark.parametrize("budget", [None, 7])
def test_no_distance_is_computed_beyond_the_budgets(size, candidates, budget, small_memory):
    items, metric = np.random.default_rng(0).random(size).tolist(), Counted()
    model = WidthVoteClassifier(metric, max_prototypes=budget, max_candidates=candidates)
    model.fit(items, np.sin(12 * np.array(items)) > 0)
    assert pd.Series([item for item, _ in metric.pairs]).value_counts().max() <= candidates
    assert len(model.prototypes_) <= (budget or candidates)
    metric.pairs.clear()
    assert model.predict([0.13, 0.39]).tolist() == [True, False]
    assert sorted(metric.pairs) == sorted((new, items[p]) for new in (0.13, 0.39) for p in model.prototypes_)


@pytest.mark.parametrize("budget", [None, 24, 300])
def test_items_beyond_the_pilot_improve_the_vote_on_any_number_of_threads(budget, small_memory):
    (points, sides), fresh = curved(5000), curved(2000, seed=1)
    model = WidthVoteClassifier(max_prototypes=budget).fit(points, sides)
    few = WidthVoteClassifier(max_prototypes=budget).fit(points[:300], sides[:300])
    assert 1 - model.score(*fresh) < 0.75 * (1 - few.score(*fresh))
    alone = WidthVoteClassifier(max_prototypes=budget, n_jobs=1).fit(points, sides)
    np.testing.assert_array_equal(alone.widths(fresh[0]), model.widths(fresh[0]))


def test_the_labels_choose_the_prototypes():
    random = np.random.default_rng(0)
    labels = random.integers(2, size=200)
    matrix = random.random((200, 200))
    matrix[:, 17] += labels
    matrix[:, 123] -= labels - 1
    assert WidthVoteClassifier("precomputed", max_prototypes=2).fit(matrix, labels).prototypes_.tolist() == [
        17,
        123,
    ]


@pytest.mark.parametrize(("size", "budget"), [(500, None), (500, 20), (8000, 20)])
def test_probabilities_are_calibrated(size, budget):
    def noisy(count, seed):
        random = np.random.default_rng(seed)
        points = random.normal(size=(count, 3))
        chances = 1 / (1 + np.exp(1.5 - 2 * points[:, 0]))
        return points, random.random(count) < chances, chances

    points, labels, _ = noisy(size, 0)
    fresh, _, chances = noisy(3000, 1)
    foretold = WidthVoteClassifier(max_prototypes=budget).fit(points, labels).predict_proba(fresh)[:, 1]
    for part in np.array_split(np.argsort(foretold), 4):
        assert foretold[part].mean() == pytest.approx(chances[part].mean(), abs=0.08)


@pytest.mark.parametrize("size", [280, 3000])
def test_balanced_weights_find_a_rare_class(size, small_memory):
    random = np.random.default_rng(0)
    rare = np.arange(size) % 20 == 0
    points, fresh = random.normal(size=(size, 2)) + rare[:, None], random.normal(size=(500, 2)) + 1
    plain, balanced = (
        WidthVoteClassifier(class_weight=weight, max_prototypes=10).fit(points, rare).predict(fresh).mean()
        for weight in (None, "balanced")
    )
    assert plain < 0.3
    assert balanced > 0.6


@pytest.mark.parametrize(("weights", "cause"), [({"x": 2}, "names 'x'"), ({0: 0}, "above zero")])
def test_bad_class_weights_are_refused(weights, cause):
    with pytest.raises(ValueError, match=cause):
        WidthVoteClassifier(class_weight=weights).fit(POINTS, SIDES)


def test_a_width_is_the_lead_of_the_winning_class():
    model = WidthVoteClassifier(max_prototypes=30).fit(DIGITS[:300], NUMERALS[:300])
    scores = np.sort(model.decision_function(DIGITS[300:400]))
    np.testing.assert_allclose(model.widths(DIGITS[300:400]), scores[:, -1] - scores[:, -2])


@pytest.mark.parametrize("budget", [None, 20])
def test_an_explanation_states_true_half_spaces_heaviest_first(budget):
    table = pd.DataFrame(DIGITS[:320], [f"image{number}" for number in range(320)])
    model = WidthVoteClassifier(max_prototypes=budget).fit(table[:300], NUMERALS[:300])
    new = table[300:]
    found = zip(model.explain(new, top=4), new.to_numpy(), *model.predict_with_widths(new), strict=True)
    for explanation, item, label, width in found:
        assert (explanation.label, explanation.width) == (label, pytest.approx(width))
        weights = [reason.weight for reason in explanation.reasons]
        assert weights == sorted(weights, reverse=True)
        assert len(weights) == 4
        assert weights[-1] > 0
        for nearer, farther, by, _ in explanation.reasons:
            assert {nearer, farther} <= set(model.prototype_ids_)
            assert np.diff(cdist([item], table.loc[[nearer, farther]])).item() == pytest.approx(by)
            assert by >= 0
        assert f"nearer to '{nearer}' than to '{farther}', by" in str(explanation)


def test_repeats_in_a_closed_space_give_no_repeated_prototype():
    shown = np.random.default_rng(0).integers(600, size=300)
    model = WidthVoteClassifier(DistanceSpace(MOONS)).fit(shown, SIDES[shown])
    assert sorted(model.prototypes_) == sorted(set(shown))
    assert model.certificate().method == "cells"
    assert model.score(np.arange(600), SIDES) > 0.9
