"""The formulas: numbers in, numbers out."""

from widthwise.bounds.cube import (
    last_shell,
    round_weight,
    rounded_weights,
    vertices_in_shells,
    vertices_of_weight,
    weight_of_shells,
)
from widthwise.bounds.domination import arnautov_bound, c4_free_bound, marcu_bound, vizing_bound
from widthwise.bounds.half_space import growth_bound, half_space_epsilon, half_space_sample_size
from widthwise.bounds.sample_width import (
    covering_width_bound,
    covering_width_sample_size,
    log_margin_covering_number,
    margin_bound,
)
from widthwise.bounds.tails import binomial_upper_limit, hypergeometric_upper_limit
from widthwise.bounds.transfer import transfer_ones

__all__ = [
    "arnautov_bound",
    "binomial_upper_limit",
    "c4_free_bound",
    "covering_width_bound",
    "covering_width_sample_size",
    "growth_bound",
    "half_space_epsilon",
    "half_space_sample_size",
    "hypergeometric_upper_limit",
    "last_shell",
    "log_margin_covering_number",
    "marcu_bound",
    "margin_bound",
    "round_weight",
    "rounded_weights",
    "transfer_ones",
    "vertices_in_shells",
    "vertices_of_weight",
    "vizing_bound",
    "weight_of_shells",
]
