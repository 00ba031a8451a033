"""The vote's linear algebra, against refitting from scratch."""

import numpy as np
import pytest

from widthwise.learn.voting import ridge
from widthwise.learn.voting.explanation import _match
from widthwise.learn.voting.sample import Sample
from widthwise.learn.voting.selection import most_telling


def plain_ridge(votes, targets, importance, penalty):
    weighted = votes.astype(float) * importance
    return np.linalg.solve(weighted @ votes.T + penalty * np.eye(len(votes)), weighted @ targets)


@pytest.mark.parametrize("voters", [8, 60], ids=["by voters", "by items"])
@pytest.mark.parametrize("seed", range(3))
def test_left_out_scores_are_those_of_refitting_at_a_locally_best_penalty(voters, seed):
    random = np.random.default_rng(seed)
    votes = (random.normal(size=(voters, 30)) / np.sqrt(voters)).astype(np.float32)
    is_class = (votes[:3] + 0.1 * random.normal(size=(3, 30))).argmax(axis=0)[:, None] == np.arange(3)
    targets, importance = is_class * 1.0, random.uniform(0.5, 2, 30)
    found = ridge.regress(ridge.Items(votes, targets, is_class, importance, importance))

    def left_out(penalty):
        without = (importance * (np.arange(30) != item) for item in range(30))
        return np.array(
            [votes[:, k] @ plain_ridge(votes, targets, w, penalty) for k, w in enumerate(without)]
        )

    def loss(scores):
        return importance @ np.square(np.maximum(np.where(is_class, 1 - scores, scores), 0)).sum(axis=1)

    penalties = ridge.STEP ** np.arange(ridge.LEAST_POWER, 2)
    best = np.argmin(
        [np.abs(plain_ridge(votes, targets, importance, p) - found.weights).max() for p in penalties]
    )
    np.testing.assert_allclose(
        found.weights, plain_ridge(votes, targets, importance, penalties[best]), atol=1e-3
    )
    np.testing.assert_allclose(found.left_out, left_out(penalties[best]), atol=1e-3)
    assert all(
        loss(found.left_out) <= loss(left_out(p)) + 1e-3 for p in penalties[max(0, best - 1) : best + 2]
    )


@pytest.mark.parametrize("seed", range(5))
def test_forward_selection_matches_trying_every_row(seed):
    random = np.random.default_rng(seed)
    rows, targets = random.random((25, 40)).astype(np.float32), random.random((40, 3))
    centred, aims = rows - rows.mean(axis=1, keepdims=True), targets - targets.mean(axis=0)
    penalty = 1e-3 * np.square(centred).sum(axis=1).mean()

    def explained(picked):
        return np.sum(centred[picked] @ aims * plain_ridge(centred[picked], aims, 1, penalty))

    picked = []
    for _ in range(6):
        picked.append(max(set(range(25)) - set(picked), key=lambda row: explained([*picked, row])))
    assert most_telling(rows, targets, 6).tolist() == sorted(picked)


def test_a_sample_reaches_every_class():
    labels = np.repeat([0, 1, 2], [5000, 40, 1])
    sample = Sample(None, None, labels, np.ones(3)).some(
        np.arange(len(labels)), 120, np.random.default_rng(0)
    )
    assert len(set(sample)) == 120
    assert (np.bincount(labels[sample]) >= [100, 10, 1]).all()


def test_matched_pulls_add_up_to_the_same_score():
    random = np.random.default_rng(0)
    pulls, nearness = random.normal(size=30), random.random(30)
    pulls -= pulls.mean()
    (first, second), shares = _match(pulls)
    assert (shares > 0).all()
    assert shares @ (nearness[first] - nearness[second]) == pytest.approx(pulls @ nearness)
