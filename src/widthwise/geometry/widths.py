"""How far each item is from the items of another class: the sample-width paper's section III."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from widthwise._kernel import kernel
from widthwise._parallel import row_blocks, run_blocks
from widthwise._text import a_few
from widthwise._types import Array, Floats, Integers
from widthwise.geometry.labelled import LabelledSample, read_labelled_sample, read_labelling
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.matrix import as_floats

CELLS_IN_A_BLOCK = 1 << 26  # The scan is so quick that threads only repay their start on this many.
SAMPLED_CELLS = 1 << 19


def labelling_widths(space: DistanceSpace, labelling: Any, *, n_jobs: int | None = -1) -> Floats:
    """Each item's distance to the nearest item of another class, or the diameter if there is one class.

    `labelling` has a label for every item: in the order of the space, or by id in a Series or a mapping.

    >>> labelling_widths(DistanceSpace.from_items([[0], [1], [3], [7]]), ["a", "a", "b", "c"])
    array([3., 2., 2., 4.])
    """
    codes, _ = pd.factorize(read_labelling(space, labelling))
    return _widths_in_space(space, codes, n_jobs)


def signed_widths(space: DistanceSpace, labelling: Any, *, n_jobs: int | None = -1) -> Floats:
    """The margin function f_h of a two-class labelling: the width, negated for the class that sorts first.

    A lone class is negative if it is False or a number that is not above zero.

    >>> signed_widths(DistanceSpace.from_items([[0], [1], [3], [7]]), [-1, -1, 1, 1])
    array([-3., -2.,  2.,  6.])
    """
    codes, classes = pd.factorize(read_labelling(space, labelling), sort=True)
    if len(classes) > 2:
        raise ValueError(
            f"A sign tells two classes apart, but the labelling has {len(classes)}: {a_few(classes)}. "
            "Use labelling_widths, which takes any number."
        )
    lone_positive = len(classes) == 1 and not (isinstance(classes[0], Real | np.bool_) and classes[0] <= 0)
    return np.where((codes == 1) | lone_positive, 1.0, -1.0) * _widths_in_space(space, codes, n_jobs)


def sample_width(space: DistanceSpace, labelling: Any, ids: Any, y: Any, *, n_jobs: int | None = -1) -> float:
    """The least margin of the items `ids`, whose true labels are `y`; or 0 if one is misclassified.

    >>> sample_width(DistanceSpace.from_items([[0], [1], [3], [7]]), [-1, -1, 1, 1], [0, 3], [-1, 1])
    3.0
    """
    return max(0.0, float(margins_of(space, read_labelled_sample(space, labelling, ids, y), n_jobs).min()))


def margin_error(
    space: DistanceSpace, labelling: Any, ids: Any, y: Any, width: float, *, n_jobs: int | None = -1
) -> float:
    """The share of the items `ids`, whose true labels are `y`, with a margin below `width`.

    >>> margin_error(DistanceSpace.from_items([[0], [1], [3], [7]]), [-1, -1, 1, 1], [0, 3], [-1, 1], 4)
    0.5
    """
    if not (isinstance(width, Real) and width > 0):
        raise ValueError(f"The width must be a number above 0; got {width!r}.")
    return float(np.mean(margins_of(space, read_labelled_sample(space, labelling, ids, y), n_jobs) < width))


def margins_of(space: DistanceSpace, sample: LabelledSample, n_jobs: int | None = -1) -> Floats:
    """The widths of the sample's items, negated where the labelling has them wrong."""
    widths = _widths_in_space(space, sample.labelling, n_jobs)[sample.members]
    return np.where(sample.labelling[sample.members] == sample.labels, widths, -widths)


def require_widths(least: float, diameter: float) -> None:
    """Refuse distances, given by their range, in which a width means nothing."""
    if least < -1e-6 * diameter:
        raise ValueError(
            f"Negative values in data: a width needs distances of zero or more, but the least is {least:g}. "
            "Subtract it from all the distances, or use a half-space or the vote, which take any."
        )
    if diameter == 0:
        raise ValueError("Every distance is zero, so no labelling has a width.")


def widths_of(matrix: Array, codes: Integers, diameter: float, n_jobs: int | None = -1) -> Floats:
    """`labelling_widths`, for a matrix and class codes that are already checked."""
    blocks = row_blocks(len(matrix), len(matrix), CELLS_IN_A_BLOCK)
    arguments = ((matrix[rows], codes[rows], codes, diameter) for rows in blocks)
    parts = run_blocks(to_other_class, arguments, count=len(blocks), title="Measuring widths", n_jobs=n_jobs)
    return np.concatenate(list(parts))


def to_other_class(distances: Array, row_codes: Integers, column_codes: Integers, otherwise: float) -> Floats:
    """Each row's least distance to a column of another class, or `otherwise`. Below zero counts as zero."""
    widths = np.empty(len(distances))
    own, others = row_codes.astype(np.int32), column_codes.astype(np.int32)
    for rows in row_blocks(*distances.shape):
        block = as_floats(distances[rows])
        # Floats from zero up are in the order of their bits, and only a minimum of integers is vectorised.
        least = np.full(len(block), math.inf, block.dtype)
        _lower_to_other_class(
            block.view(f"i{block.itemsize}"), own[rows], others, least.view(f"i{block.itemsize}")
        )
        widths[rows] = least
    return np.where(widths == math.inf, otherwise, np.where(widths > 0, widths, 0.0))


def spread_distances(matrix: Array, rows: Integers, largest: float, count: int) -> Floats:
    """Up to `count` positive distances, ending at `largest`, over which balls grow geometrically.

    They come from some of `rows`. If those hold no more than `count` different ones, none is left out.
    """
    rows = rows[:: 1 + len(rows) * len(matrix) // SAMPLED_CELLS]
    sampled = as_floats(matrix[rows]).ravel()
    distances = np.append(
        np.sort(sampled[(sampled > 0) & (sampled < np.float64(largest))]), np.float64(largest)
    )
    distinct: Floats = distances[np.diff(distances, prepend=0) > 0]
    if len(distinct) <= count:
        return distinct
    ranks = np.geomspace(min(len(rows) / 2, 1 + len(distances) / count), len(distances), count)
    return np.unique(distances[np.ceil(ranks).astype(np.intp) - 1])


def _widths_in_space(space: DistanceSpace, codes: Integers, n_jobs: int | None) -> Floats:
    require_widths(float(space.row_ends[0].min()), space.diameter)
    return widths_of(space.matrix, codes, space.diameter, n_jobs)


@kernel
def _lower_to_other_class(bits: Integers, own: Integers, others: Integers, least: Integers) -> None:
    for row in range(len(bits)):
        infinity = nearest = least[row]
        for column in range(len(others)):
            nearest = min(nearest, bits[row, column] if others[column] != own[row] else infinity)
        least[row] = nearest
