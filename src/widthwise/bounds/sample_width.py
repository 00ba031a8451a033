"""The formulas of the sample-width paper's Theorems 4.1, 5.2 and 6.1.

Widths are in the units of the distances. Any argument but the sample size, the scale and delta may be an
array. No bound is clipped at 1.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from widthwise._types import Floats
from widthwise.bounds.tails import check_delta


def margin_bound(
    sample_size: int,
    margin_error: ArrayLike,
    log_covering_number: ArrayLike,
    width: ArrayLike,
    *,
    scale: float,
    delta: float = 0.05,
) -> Floats:
    """Theorem 4.1: the error of any function of a class, from its share of margins below `width`.

    `log_covering_number` is ln N_inf(F, width / 4, 2m), and `scale` is B, the greatest width allowed.

    >>> float(margin_bound(1000, 0.01, 20, 1, scale=1).round(3))
    0.13
    """
    if not sample_size >= 1:
        raise ValueError(f"The sample size must be at least 1; got {sample_size}.")
    bound: Floats = 3 * _shares(margin_error) + _cost(log_covering_number, width, scale, delta) / sample_size
    return bound


def log_margin_covering_number(covering_number: ArrayLike, radius: ArrayLike, *, diameter: float) -> Floats:
    """Theorem 5.2: ln of how many functions come within 3 `radius` of every margin function, at most.

    `covering_number` is that of the space at `radius`. The number itself would overflow.

    >>> round(math.exp(log_margin_covering_number(2, 1, diameter=3)))
    49
    """
    steps = np.ceil(diameter / _widths(radius, diameter))
    logarithm: Floats = _covering_numbers(covering_number) * np.log(2 * steps + 1)
    return logarithm


def covering_width_bound(
    sample_size: int,
    margin_error: ArrayLike,
    covering_number: ArrayLike,
    width: ArrayLike,
    *,
    diameter: float,
    delta: float = 0.05,
) -> Floats:
    """Theorem 6.1: the error of any two-class labelling, from its share of margins below `width`.

    `covering_number` is that of the space at `width` / 12, or the size of any cover there. With no margin
    error the result is the theorem's epsilon.

    >>> float(covering_width_bound(1000, 0, 4, 26, diameter=26).round(4))
    0.073
    """
    log_functions = _log_functions(covering_number, width, diameter)
    return margin_bound(sample_size, margin_error, log_functions, width, scale=diameter, delta=delta)


def covering_width_sample_size(
    margin_error: ArrayLike,
    covering_number: ArrayLike,
    width: ArrayLike,
    *,
    diameter: float,
    delta: float = 0.05,
) -> Floats:
    """The least sample size at which Theorem 6.1 is below 1. From a margin error of 1/3 it is infinite.

    >>> covering_width_sample_size([0, 0.5], 10, 1, diameter=1)
    array([153.,  inf])
    """
    room = np.maximum(1 - 3 * _shares(margin_error), 0)
    cost = _cost(_log_functions(covering_number, width, diameter), width, diameter, delta)
    with np.errstate(divide="ignore"):
        sizes: Floats = np.floor(cost / room) + 1
    return sizes


def _cost(log_covering_number: ArrayLike, width: ArrayLike, scale: float, delta: float) -> Floats:
    """Epsilon times the sample size."""
    check_delta(delta)
    logarithms = np.asarray(log_covering_number, dtype=np.float64)
    if not np.all(logarithms >= 0):
        raise ValueError(f"The logarithm of a covering number is at least 0; got {logarithms}.")
    cost: Floats = 4 * (logarithms + np.log(8 * (scale / _widths(width, scale))) - math.log(delta))
    return cost


def _log_functions(covering_number: ArrayLike, width: ArrayLike, diameter: float) -> Floats:
    """Theorem 5.2 at `width` / 12, loosened as in the proof of Theorem 6.1."""
    logarithm: Floats = _covering_numbers(covering_number) * np.log(
        27 * (diameter / _widths(width, diameter))
    )
    return logarithm


def _widths(width: ArrayLike, scale: float) -> Floats:
    widths = np.asarray(width, dtype=np.float64)
    if not (scale < math.inf and np.all((widths > 0) & (widths <= scale))):
        raise ValueError(f"A width or radius must be above 0 and at most {scale:g}; got {widths}.")
    return widths


def _shares(margin_error: ArrayLike) -> Floats:
    shares = np.asarray(margin_error, dtype=np.float64)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError(f"A margin error is a share of the sample, from 0 to 1; got {shares}.")
    return shares


def _covering_numbers(covering_number: ArrayLike) -> Floats:
    numbers = np.asarray(covering_number, dtype=np.float64)
    if not np.all(numbers >= 1):
        raise ValueError(f"A covering number is at least 1; got {numbers}.")
    return numbers
