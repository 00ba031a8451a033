"""What depends on a space and not on a sample: covers, densities, widths and pseudo-rank."""

from widthwise.geometry.covers import Cover, CoveringNumbers, cover, covering_numbers
from widthwise.geometry.density import DensityBounds, densities, density_bounds, radius_graph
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
from widthwise.geometry.widths import labelling_widths, margin_error, sample_width, signed_widths

__all__ = [
    "BoundCurve",
    "Cover",
    "CoveringNumbers",
    "DensityBounds",
    "PositiveSet",
    "RankCurve",
    "VCDimension",
    "characteristic_points",
    "cover",
    "covering_numbers",
    "densities",
    "density_bounds",
    "difference_matrix",
    "dimension_bound",
    "epsilon_curve",
    "extremal_matrix",
    "extremal_rank_curve",
    "kappa",
    "labelling_widths",
    "largest_width",
    "level_sum",
    "level_sum_bound",
    "margin_error",
    "matrix_rank_curve",
    "nontrivial_widths",
    "positive_set",
    "pseudo_rank",
    "pseudo_rank_bound",
    "pseudo_rank_curve",
    "radius_graph",
    "rough_dimension_bound",
    "sample_width",
    "signed_widths",
    "vc_dimension",
]
