import math

import pytest

from widthwise.bounds.domination import arnautov_bound, c4_free_bound, marcu_bound, vizing_bound


@pytest.mark.parametrize("vertices", [2, 3, 10, 10**6])
def test_isolated_vertices_must_all_be_taken(vertices):
    assert vizing_bound(vertices, 0) == marcu_bound(vertices, 0, 0) == arnautov_bound(vertices, 0) == vertices


@pytest.mark.parametrize("vertices", [2, 3, 10, 10**6])
def test_one_vertex_dominates_a_complete_graph(vertices):
    assert math.floor(vizing_bound(vertices, math.comb(vertices, 2))) == 1
    assert marcu_bound(vertices, vertices - 1, vertices - 1) == 2
    assert arnautov_bound(vertices, vertices - 1) == pytest.approx(1 + math.log(vertices))


def test_the_four_cycle_free_bound_is_met_exactly_by_disjoint_seven_cycles():
    assert all(c4_free_bound(7 * cycles, 2) == 3 * cycles for cycles in range(1, 500))


@pytest.mark.parametrize(
    ("bound", "arguments", "message"),
    [
        (vizing_bound, (3, 4), "No graph"),
        (vizing_bound, (0, 0), "No graph"),
        (marcu_bound, (1, 0, 0), "two vertices"),
        (marcu_bound, (5, 3, 2), "the least first"),
        (arnautov_bound, (3, 3), "Degrees must lie"),
        (arnautov_bound, (3, -1), "Degrees must lie"),
        (c4_free_bound, (6, 1), "2 or more"),
        (c4_free_bound, (10, 5), "has a 4-cycle"),
    ],
)
def test_numbers_outside_a_theorem_are_refused(bound, arguments, message):
    with pytest.raises(ValueError, match=message):
        bound(*arguments)
