import itertools

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from widthwise.geometry.bits import pack, unpack
from widthwise.learn.width_search import Examples, conflicts, selection
from widthwise.learn.width_search.conflicts import conflict_graph, open_balls
from widthwise.learn.width_search.graph import minimum_cut
from widthwise.learn.width_search.selection import best_selection


def random_graph(random, size, classes, degree, heaviest):
    labels = np.sort(np.arange(size) % classes)
    edges = np.triu(random.random((size, size)) < degree / size) & (labels[:, None] != labels)
    return edges | edges.T, Examples(np.arange(size), labels, random.integers(1, heaviest + 1, size))


def least_vertex_cover(edges, weights):
    ends = np.argwhere(np.triu(edges))
    if not len(ends):
        return 0
    rows = csr_array((np.ones(ends.size), (np.arange(ends.size) // 2, ends.ravel())), (len(ends), len(edges)))
    options = {"mip_rel_gap": 0}
    return round(milp(weights, constraints=LinearConstraint(rows, 1), integrality=1, options=options).fun)


def checked_selection(edges, examples):
    found = best_selection(pack(edges), examples)
    assert np.array_equal(found.kept, ~edges[:, found.kept].any(axis=1))  # Independent, and maximal.
    assert found.errors == examples.weights[~found.kept].sum()
    return found


@pytest.mark.parametrize("classes", [2, 3, 40])
def test_conflicts_are_balls_that_meet_however_the_work_is_cut(classes, monkeypatch):
    monkeypatch.setattr(conflicts, "STRIP_WORDS", 2)
    monkeypatch.setattr(conflicts, "WORDS_IN_A_CALL", 2000)
    monkeypatch.setattr(conflicts, "CACHED_CELLS", 5000)
    random = np.random.default_rng(classes)
    for size, count in itertools.product((64, 130), (64, 400)):
        matrix, widths = random.random((size, size)), np.array([0.01, 0.1, 1])
        examples = Examples.of(random.integers(0, size, count), np.arange(count) % classes)
        for width, balls in zip(widths, open_balls(matrix, examples, widths), strict=True):
            inside = ((matrix < width) | np.eye(size, dtype=bool))[examples.items]
            expected = (inside @ inside.T) & (examples.labels[:, None] != examples.labels)
            assert np.array_equal(conflict_graph(balls, examples), pack(expected))


def test_single_precision_does_not_move_the_edge_of_a_ball():
    distance = float(np.float32(0.1))
    matrix, examples = np.float32([[0, distance], [distance, 0]]), Examples.of(np.arange(2), np.arange(2))
    widths = np.array([1e-60, np.nextafter(distance, 0), distance, np.nextafter(distance, 1)])
    assert unpack(open_balls(matrix, examples, widths), 2)[:, 0, 1].tolist() == [False, False, False, True]


@pytest.mark.parametrize("heaviest", [1, 2, 50])
def test_two_classes_are_cut_exactly(heaviest):
    random = np.random.default_rng(heaviest)
    for size, degree in itertools.product((5, 64, 129, 300), (1, 3, 6, 20)):
        edges, examples = random_graph(random, size, 2, degree, heaviest)
        found = checked_selection(edges, examples)
        assert found.errors == found.lower_bound == least_vertex_cover(edges, examples.weights)


def test_a_tie_keeps_the_earliest_vertex_on_either_side():
    graph, weights, is_left = pack(~np.eye(2, dtype=bool)), np.ones(2, int), np.array([True, False])
    assert minimum_cut(graph, weights, is_left, np.array([0, 1])).tolist() == [True, False]
    assert minimum_cut(graph, weights, is_left, np.array([1, 0])).tolist() == [False, True]


def test_few_conflicts_among_more_classes_are_solved_exactly():
    random = np.random.default_rng(0)
    for size, classes, degree in itertools.product((6, 20, 40), (3, 6), (2, 5, 9)):
        edges, examples = random_graph(random, size, classes, degree, random.choice([1, 4]))
        found = checked_selection(edges, examples)
        assert found.errors == found.lower_bound == least_vertex_cover(edges, examples.weights)


def test_many_conflicts_are_solved_nearly_and_bounded_truly(monkeypatch):
    monkeypatch.setattr(selection, "EXHAUSTIVE_SIZE", 0)
    random, totals = np.random.default_rng(1), np.zeros(3)
    for classes, reach, heaviest in itertools.product((3, 10), (0.1, 0.15), (1, 3)):
        _, examples = random_graph(random, 120, classes, 0, heaviest)
        points = random.random((120, 2))
        edges = (cdist(points, points) < reach) & (examples.labels[:, None] != examples.labels)
        found, least = checked_selection(edges, examples), least_vertex_cover(edges, examples.weights)
        assert found.lower_bound <= least <= found.errors
        totals += found.lower_bound, least, found.errors
    assert 0.9 * totals[1] < totals[0] < totals[2] < 1.02 * totals[1]
