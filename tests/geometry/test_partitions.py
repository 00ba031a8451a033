import numpy as np

from widthwise import DistanceSpace
from widthwise.geometry.partitions import partitions


def test_cell_counts_spread_from_one_to_every_item_whatever_the_distance():
    random = np.random.default_rng(0)
    for matrix in (random.normal(size=(200, 200)), np.zeros((200, 200)), random.integers(0, 3, (200, 200))):
        space = DistanceSpace(matrix)
        counts = np.array([len(np.unique(cells)) for cells in partitions(space)])
        assert np.array_equal(counts, partitions(space).max(axis=1) + 1)
        assert (counts[0], counts[-1]) == (1, 200)
        assert (counts[:-1] < counts[1:]).all()
        assert (counts[1:] <= 1.2 * counts[:-1] + 1).all()
        assert partitions(space) is partitions(space)


def test_separate_clusters_become_cells():
    clusters = np.arange(60) % 3
    space = DistanceSpace.from_items((100 * clusters + np.random.default_rng(1).random(60))[:, None])
    cells = partitions(space)[2]
    assert np.array_equal(cells[:, None] == cells, clusters[:, None] == clusters)


def test_ties_do_not_make_centres_of_the_first_items():
    cells = min(partitions(DistanceSpace(1 - np.eye(400))), key=lambda cells: abs(cells.max() - 100))
    assert 0.3 < np.mean(np.flatnonzero(cells) < 200) < 0.7


def test_one_item_is_one_cell():
    assert partitions(DistanceSpace([[0]])).tolist() == [[0]]
