"""The quantities of Anthony and Ratsaby's "Large-width bounds for learning half-spaces on distance spaces".

All of them describe the matrix F of a space, which has N^2 (N - 1) entries; few need to store it. Widths and
levels are in the units of the distances. Numbers in brackets are the paper's equations.
"""

from widthwise.geometry.half_spaces.differences import difference_matrix, largest_width
from widthwise.geometry.half_spaces.extremal import (
    extremal_matrix,
    extremal_rank_curve,
    nontrivial_widths,
    rough_dimension_bound,
)
from widthwise.geometry.half_spaces.levels import PositiveSet, level_sum, level_sum_bound, positive_set
from widthwise.geometry.half_spaces.rank_bounds import (
    BoundCurve,
    dimension_bound,
    epsilon_curve,
    pseudo_rank_bound,
)
from widthwise.geometry.half_spaces.rank_curve import (
    RankCurve,
    characteristic_points,
    matrix_rank_curve,
    pseudo_rank_curve,
)
from widthwise.geometry.half_spaces.shattering import VCDimension, vc_dimension
from widthwise.geometry.half_spaces.sign_columns import kappa, pseudo_rank

__all__ = [
    "BoundCurve",
    "PositiveSet",
    "RankCurve",
    "VCDimension",
    "characteristic_points",
    "difference_matrix",
    "dimension_bound",
    "epsilon_curve",
    "extremal_matrix",
    "extremal_rank_curve",
    "kappa",
    "largest_width",
    "level_sum",
    "level_sum_bound",
    "matrix_rank_curve",
    "nontrivial_widths",
    "positive_set",
    "pseudo_rank",
    "pseudo_rank_bound",
    "pseudo_rank_curve",
    "rough_dimension_bound",
    "vc_dimension",
]
