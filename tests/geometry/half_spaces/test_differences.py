import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import matrix_f, small_spaces
from widthwise import DistanceSpace, geometry
from widthwise.geometry import difference_matrix, largest_width

OF_A_SPACE = ["difference_matrix", "positive_set", "level_sum", "kappa", "characteristic_points"]
AT_A_WIDTH = ["difference_matrix", "pseudo_rank", "vc_dimension", "pseudo_rank_bound", "dimension_bound"]


def test_the_matrix_and_its_scale():
    for space in small_spaces():
        expected = matrix_f(space)
        assert np.array_equal(difference_matrix(space), expected)
        assert np.array_equal(difference_matrix(space, 0.3), expected - 0.3)
        assert largest_width(space) == expected.max()


def test_negative_distances_give_a_scale_above_the_diameter():
    space = DistanceSpace([[-1, 1], [1, -1]])
    assert (space.diameter, largest_width(space), geometry.pseudo_rank(space, 1)) == (1, 2, 2)


@pytest.mark.parametrize("name", OF_A_SPACE)
def test_spaces_without_a_matrix_are_refused(name):
    function = getattr(geometry, name)
    with pytest.raises(ValueError, match="two distinct prototypes"):
        function(DistanceSpace([[0]]))
    with pytest.raises(TypeError, match=r"Use DistanceSpace\(matrix\)"):
        function(np.zeros((2, 2)))
    with np.errstate(over="ignore", invalid="ignore"):
        vast = DistanceSpace([[-1e308, 1e308], [1, 0]])
    with pytest.raises(ValueError, match="overflow"):
        function(vast)


@pytest.mark.parametrize("name", AT_A_WIDTH)
@pytest.mark.parametrize("width", [-1, np.nan])
def test_bad_widths_are_refused(name, width):
    with pytest.raises(ValueError, match="width must be at least 0"):
        getattr(geometry, name)(DistanceSpace([[0, 1], [1, 0]]), width)


def test_a_space_in_which_no_half_space_has_a_width():
    space = DistanceSpace(np.ones((3, 3)))
    assert [len(part) for part in geometry.positive_set(space)] == [0, 0]
    assert (geometry.kappa(space), geometry.vc_dimension(space, 0)) == (1, 0)
    assert geometry.pseudo_rank_bound(space, [0, 1]).values.tolist() == [1, 1]
    assert geometry.characteristic_points(space).tolist() == [0]
    with pytest.raises(ValueError, match="no half-space has a width"):
        geometry.level_sum(space)
