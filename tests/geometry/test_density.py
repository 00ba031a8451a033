import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from tests.geometry.brute_covers import has_four_cycle, least_cover_size, random_problem, space_of_graph
from widthwise import DistanceSpace
from widthwise.geometry.density import densities, density_bounds, radius_graph

LINE = np.abs(np.subtract.outer(*[np.array([0.0, 1, 2, 10, 11, 12])] * 2))


def bounds_of(graph):
    return density_bounds(space_of_graph(nx.to_numpy_array(graph) > 0), 1)


@pytest.mark.parametrize("seed", range(8))
def test_densities_count_each_row(seed):
    matrix, radius = random_problem(seed, 130)
    assert np.array_equal(densities(DistanceSpace(matrix), radius), (matrix <= radius).sum(axis=1))


@pytest.mark.parametrize("seed", [0, 1])
def test_the_graph_joins_distinct_items_within_the_radius(seed):
    matrix, radius = random_problem(seed, 130)
    graph = radius_graph(DistanceSpace(matrix), radius)
    assert np.array_equal(graph.toarray(), (matrix <= radius) & ~np.eye(130, dtype=bool))
    assert graph.data.all()


def test_every_bound_holds_on_every_graph_of_up_to_seven_vertices():
    eligible = 0
    for graph in nx.graph_atlas_g()[1:]:
        adjacent = nx.to_numpy_array(graph) > 0
        bounds, least = bounds_of(graph), least_cover_size(adjacent | np.eye(len(graph), dtype=bool))
        assert least <= bounds.best <= len(graph)
        assert (bounds.marcu is None) == (len(graph) == 1)
        applies = adjacent.sum(axis=1).min() >= 2 and not has_four_cycle(adjacent)
        assert (bounds.c4_free is not None) == applies
        eligible += applies
    assert eligible == 17


@pytest.mark.parametrize(
    ("graph", "name", "as_printed", "truth", "repaired"),
    [
        (nx.complete_graph(2), "vizing", 0.764, 1, 3 - math.sqrt(3)),
        (nx.empty_graph(3), "marcu", 2, 3, 3),
        (nx.empty_graph(2), "arnautov", 1.693, 2, 2),
        (nx.complete_graph(3), "c4_free", 4 / 7, 1, 9 / 7),
    ],
)
def test_the_graphs_that_refute_the_printed_bounds(graph, name, as_printed, truth, repaired):
    assert as_printed < truth <= getattr(bounds_of(graph), name) == pytest.approx(repaired)


@pytest.mark.parametrize("graph", [nx.path_graph(2), nx.Graph([(0, 1), (2, 3), (4, 5)]), nx.cycle_graph(4)])
def test_the_four_cycle_free_bound_is_withheld_where_it_would_be_false(graph):
    assert bounds_of(graph).c4_free is None


def test_one_four_cycle_is_found_in_the_last_block_of_a_large_graph():
    ring = nx.cycle_graph(1500)
    assert bounds_of(ring).c4_free == pytest.approx(1500 * 3 / 7)
    ring.add_edge(1490, 1493)
    assert bounds_of(ring).c4_free is None


def test_the_petersen_graph_by_hand():
    bounds = bounds_of(nx.petersen_graph())
    assert (bounds.least_density, bounds.mean_density, bounds.greatest_density) == (4, 4, 4)
    expected = 11 - math.sqrt(31), 5, 2.5 * (1 + math.log(4)), 25 / 7
    assert (bounds.vizing, bounds.marcu, bounds.arnautov, bounds.c4_free) == pytest.approx(expected)
    assert bounds.best == 3


def test_golden_densities_and_bounds(golden):
    cases = [case for case in golden.values() if case["sample_width"]]
    assert cases
    for case in cases:
        space = DistanceSpace(case["D"])
        for scale in case["sample_width"]["scales"]:
            bounds = density_bounds(space, scale["radius"])
            assert (densities(space, scale["radius"]) - 1).tolist() == scale["degrees"]
            assert radius_graph(space, scale["radius"]).nnz == 2 * scale["edges"]
            for name in ("vizing", "marcu", "arnautov"):
                assert getattr(bounds, name) == pytest.approx(scale[name], rel=1e-12)
            assert math.floor(bounds.vizing) == scale["vizing_floor"]
            assert bounds.c4_free == (scale["c4_bound"] and float(Fraction(scale["c4_bound"])))


def test_round_off_is_accepted_and_errs_on_the_safe_side():
    matrix = LINE.copy()
    matrix[0, 1] += 1e-15
    matrix[0, 0], matrix[1, 1] = -2e-16, 2e-16
    space = DistanceSpace(matrix)
    assert density_bounds(space, 0).best == 6
    assert density_bounds(space, 1.5) == density_bounds(DistanceSpace(LINE), 1.5)
    assert radius_graph(space, 1).sum(axis=1).tolist() == [0, 1, 1, 1, 2, 1]
    assert density_bounds(space, 1).best >= least_cover_size(matrix <= 1)


@pytest.mark.parametrize("function", [radius_graph, density_bounds])
def test_real_asymmetry_is_refused_with_its_ids(function):
    with pytest.raises(ValueError, match=r"not symmetric: d\('a', 'b'\)"):
        function(DistanceSpace([[0, 1], [3, 0]], ["a", "b"]), 2)


def test_an_item_outside_its_own_ball_is_refused_by_name():
    with pytest.raises(ValueError, match="diagonal exceeds the radius 1 at 'b'"):
        density_bounds(DistanceSpace([[0, 1], [1, 2]], ["a", "b"]), 1)
