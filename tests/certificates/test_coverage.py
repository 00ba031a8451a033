"""Each method is run many times where the true error is known, and again without its safeguard."""

import numpy as np
import pytest
from scipy.stats import binom, hypergeom
from sklearn.base import BaseEstimator, ClassifierMixin

from widthwise import CertifiedClassifier, DistanceSpace, HalfSpaceClassifier
from widthwise.certificates import half_space, sure
from widthwise.certificates.counts import ErrorCount, PoolCount
from widthwise.learn import certified, split
from widthwise.learn.split import Split

DELTA = 0.2
SIZE = 200
NOISE = np.random.default_rng(1).random((SIZE, SIZE))
COINS = np.arange(SIZE) % 2
SPACE = DistanceSpace(NOISE)
EVERYONE = np.arange(SIZE)


def covers(is_false, trials=150):
    """Whether the certificate is false no more often than delta explains."""
    failures = sum(bool(is_false(np.random.default_rng(seed))) for seed in range(trials))
    return failures <= binom.ppf(0.999, trials, DELTA)


class Memoriser(ClassifierMixin, BaseEstimator):
    """Right on what it has seen, and class 0 elsewhere."""

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), dict(zip(X[:, 0], y, strict=True))
        return self

    def predict(self, X):
        return np.array([self.seen_.get(item, 0) for item in X[:, 0]])


def holdout_is_false(random, repeats=1, grouped=False):
    items = np.repeat(random.integers(SIZE, size=60), repeats)
    groups = np.arange(len(items)) // repeats if grouped else None
    model = CertifiedClassifier(Memoriser(), random_state=int(random.integers(2**31)))
    model.fit(items[:, None], COINS[items], groups=groups)
    return np.mean(model.predict(EVERYONE[:, None]) != COINS) > model.certificate(delta=DELTA).bound


def test_holdout(monkeypatch):
    assert covers(holdout_is_false)
    monkeypatch.setattr(certified, "split_sample", lambda size, *_: Split(np.arange(size), np.arange(15)))
    assert not covers(holdout_is_false)


def test_holdout_of_subjects_needs_their_groups():
    assert covers(lambda random: holdout_is_false(random, repeats=5, grouped=True))
    assert not covers(lambda random: holdout_is_false(random, repeats=5))


def compression_is_false(random):
    items = random.integers(SIZE, size=30)
    model = HalfSpaceClassifier("precomputed").fit(NOISE[np.ix_(items, items)], COINS[items])
    return np.mean(model.predict(NOISE[:, items]) != COINS) > model.certificate(delta=DELTA).bound


def finite_class_is_false(random):
    items = random.choice(SIZE, 30, replace=random.random() < 0.5)
    model = HalfSpaceClassifier(SPACE).fit(items, COINS[items])
    return np.mean(model.predict(EVERYONE) != COINS) > model.certificate(delta=DELTA).bound


def pool_is_false(random, model=None):
    items, others = np.split(random.permutation(SIZE), [40])
    model = (model or HalfSpaceClassifier(SPACE)).fit(items, COINS[items])
    return np.mean(model.predict(others) != COINS[others]) > model.certificate("pool", DELTA).bound


@pytest.mark.parametrize("is_false", [compression_is_false, finite_class_is_false, pool_is_false])
def test_half_space_methods_need_their_union_over_pairs(is_false, monkeypatch):
    assert covers(is_false)
    monkeypatch.setattr(half_space, "_log_pairs", lambda size: 0.0)
    assert not covers(is_false, trials=40)


def certified_half_space(random):
    return CertifiedClassifier(HalfSpaceClassifier(SPACE), random_state=int(random.integers(2**31)))


def held_out_pool_is_false(random):
    return pool_is_false(random, certified_half_space(random))


def closed_holdout_is_false(random):
    items = random.permutation(SIZE)[:40]
    model = certified_half_space(random).fit(items, COINS[items])
    unfitted = np.setdiff1d(EVERYONE, items[model.fit_positions_])
    return np.mean(model.predict(unfitted) != COINS[unfitted]) > model.certificate(delta=DELTA).bound


@pytest.mark.parametrize("is_false", [held_out_pool_is_false, closed_holdout_is_false])
def test_holdout_in_a_closed_space(is_false, monkeypatch):
    assert covers(is_false)
    monkeypatch.setattr(certified, "split_sample", lambda size, *_: Split(np.arange(size), np.arange(15)))
    assert not covers(is_false, trials=40)


class Boaster(ClassifierMixin, BaseEstimator):
    """Says class 0, with a width that is the item's one feature, and so means nothing."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.zeros(len(X), dtype=int)

    def widths(self, X):
        return X[:, 0]


def sure_width_is_false(random):
    # At every width the true error is 0.301, so any answer is false.
    model = CertifiedClassifier(Boaster(), holdout=0.5, random_state=int(random.integers(2**31)))
    model.fit(random.random((1000, 1)), (random.random(1000) < 0.301).astype(int))
    return model.sure_width(0.3, DELTA) is not None


def test_sure_width_needs_to_divide_delta(monkeypatch):
    assert covers(sure_width_is_false, trials=60)
    plan_tests = sure.plan_tests

    def each_at_full_delta(*arguments):
        widths, _ = plan_tests(*arguments)
        return widths, np.ones(len(widths))

    monkeypatch.setattr(sure, "plan_tests", each_at_full_delta)
    assert not covers(sure_width_is_false, trials=60)


def class_certificate_is_false(random):
    # A memoriser is always right on class 0, and on class 1 only where it has seen the item.
    items = random.integers(SIZE, size=60)
    model = CertifiedClassifier(Memoriser(), random_state=int(random.integers(2**31)))
    model.fit(items[:, None], COINS[items])
    return np.mean(model.predict(EVERYONE[COINS == 1, None]) != 1) > model.class_certificates(DELTA)[1].bound


def test_a_class_needs_its_own_count(monkeypatch):
    assert covers(class_certificate_is_false)
    monkeypatch.setattr(
        CertifiedClassifier, "class_certificates", lambda self, delta: {1: self.certificate()}
    )
    assert not covers(class_certificate_is_false, trials=40)


def test_a_group_is_judged_by_a_random_item_not_its_first(monkeypatch):
    def is_false(random):
        # The first of each group's four items is of class 0, so always saying 0 is wrong on 3 in 4.
        model = CertifiedClassifier(Boaster(), random_state=int(random.integers(2**31)))
        model.fit(np.ones((240, 1)), np.minimum(np.arange(240) % 4, 1), groups=np.arange(240) // 4)
        return model.certificate(delta=DELTA).bound < 0.75

    assert covers(is_false, trials=60)
    monkeypatch.setattr(split, "one_of_each", lambda items, *_: items[::4])
    assert not covers(is_false, trials=20)


@pytest.mark.parametrize(("size", "pool"), [(5, 30), (20, 30), (29, 30)])
def test_a_pool_covers_every_count_of_wrong_items_exactly(size, pool):
    errors, wrong = np.arange(size + 1), np.arange(pool + 1)[:, None]
    bounds = [PoolCount(int(each), size, pool, ()).certificate(DELTA).bound for each in errors]
    is_false = (wrong - errors) / (pool - size) > bounds
    assert 0.8 * DELTA < (hypergeom.pmf(errors, pool, wrong, size) * is_false).sum(axis=1).max() <= DELTA


@pytest.mark.parametrize("size", [1, 7, 40])
def test_a_count_covers_every_true_rate_exactly(size):
    bounds = [
        ErrorCount("holdout", errors, size, "", ()).certificate(DELTA).bound for errors in range(size + 1)
    ]
    rates = np.linspace(0, 1, 2001)[:, None]
    failure = (binom.pmf(np.arange(size + 1), size, rates) * (rates > bounds)).sum(axis=1)
    assert 0.95 * DELTA < failure.max() <= DELTA
