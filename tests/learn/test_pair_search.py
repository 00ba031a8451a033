import numpy as np
import pytest
from scipy.spatial.distance import cdist

from widthwise import DistanceSpace, HalfSpaceClassifier
from widthwise.learn.pair_search import search


def brute_force(matrix, labels, min_width):
    """(errors, prototypes) of the best pair, straight from the definition."""
    matrix, signs = np.asarray(matrix, dtype=float), np.where(labels, 1, -1)
    ranked = []
    for first in range(matrix.shape[1]):
        margins = np.sort((matrix[:, [first]] - matrix) * signs[:, None], axis=0)
        for second, errors in enumerate((margins <= min_width).sum(axis=0)):
            if first != second:
                ranked.append((errors, -margins[errors, second] if errors < len(signs) else 0, first, second))
    errors, _, *pair = min(ranked)
    return errors, pair


def clusters(random, labels, dimensions, gap):
    points = random.normal(size=(len(labels), dimensions)) + gap * labels[:, None]
    return cdist(points, points)


def mostly_saturated(random, labels):
    size = (len(labels), len(labels))
    return np.where(random.random(size) < 0.03, random.random(size), 1.0) * (1 - np.eye(len(labels)))


KINDS = {
    "noise": lambda random, labels: random.normal(size=(len(labels), len(labels))),
    "ties": lambda random, labels: (
        random.integers(0, 4, (len(labels), len(labels))) * (1 - np.eye(len(labels)))
    ),
    "thirds": lambda random, labels: np.round(clusters(random, labels, 2, 1) * 3) / 3,
    "separable": lambda random, labels: clusters(random, labels, 3, 10).astype(np.float32),
    "separable integers": lambda random, labels: np.round(clusters(random, labels, 1, 12)),
    "mislabelled": lambda random, labels: clusters(random, labels ^ (random.random(len(labels)) < 0.1), 9, 9),
    "saturated": mostly_saturated,
    "heavy tails": lambda random, labels: np.exp(8 * clusters(random, labels, 2, 1)),
    "constant": lambda random, labels: np.zeros((len(labels), len(labels))),
    "signed zeros": lambda random, labels: random.choice([-0.0, 0.0, 5e-324, -1], (len(labels), len(labels))),
}


def draw(kind, size, seed):
    random = np.random.default_rng([seed, size])
    labels = np.append([False, True], random.random(size - 2) < random.uniform(0.2, 0.8))
    matrix = KINDS[kind](random, labels)
    matrix[0, 0] = matrix[0].min()  # Never a similarity.
    return random, matrix, labels


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [2, 3, 7, 33, 70, 270])
def test_open_setting_matches_brute_force(kind, size):
    for seed, min_width in enumerate([0, 1 / 3, 1, 1e9][: 3 if size > 100 else 4]):
        _, matrix, labels = draw(kind, size, seed)
        model = HalfSpaceClassifier("precomputed", min_width=min_width).fit(matrix, labels)
        errors, pair = brute_force(matrix, labels, min_width)
        assert (model.margin_error_, model.prototypes_.tolist()) == (errors / size, pair)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("size", "sample_size"), [(5, 600), (300, 12), (600, 40)])
def test_closed_setting_matches_brute_force(kind, size, sample_size):
    random, matrix, labels = draw(kind, size, 0)
    sample = np.append([0, 1], random.integers(size, size=sample_size - 2))
    min_width = random.choice([0, 1])
    model = HalfSpaceClassifier(DistanceSpace(matrix), min_width=min_width).fit(sample, labels[sample])
    errors, pair = brute_force(matrix[sample], labels[sample], min_width)
    assert (model.margin_error_, model.prototypes_.tolist()) == (errors / sample_size, pair)


@pytest.mark.parametrize("kind", ["ties", "separable integers", "mislabelled"])
def test_threads_and_blocks_change_nothing(kind, monkeypatch):
    monkeypatch.setattr(search, "SMALL_SEARCH", 0)
    _, matrix, labels = draw(kind, 200, 5)
    for n_jobs in (1, 2, 5):
        model = HalfSpaceClassifier("precomputed", n_jobs=n_jobs).fit(matrix, labels)
        assert model.prototypes_.tolist() == brute_force(matrix, labels, 0)[1]
