"""Items placed on a plane, so that distances there resemble the real ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from widthwise._types import Array, Floats, Integers, Mask
from widthwise.report.sampling import affordable_items, some_of
from widthwise.space.blocks import Distances

MOST_ITEMS = 1000
LABELLED_SHARE = 0.75  # Of the places on the map, if the labelled items can fill them.


@dataclass(frozen=True, eq=False)
class ItemMap:
    """The items shown. `fidelity` correlates their distances here with the real ones, where both vary."""

    points: Floats
    labels: Array
    is_prototype: Mask
    fidelity: float | None

    @classmethod
    def of(cls, distances: Distances, labels: Array, prototypes: Integers) -> Self:
        """`distances` are among all the items, and only those of the items shown are asked for."""
        shown = _choose(pd.notna(labels), prototypes, affordable_items(distances, MOST_ITEMS))
        lengths = _as_lengths(distances.select(shown, shown).dense())
        points = _principal_coordinates(lengths)
        return cls(points, labels[shown], np.isin(shown, prototypes), _fidelity(points, lengths))


def _choose(labelled: Mask, prototypes: Integers, room: int) -> Integers:
    """Every prototype if they are few, and then other items at random."""
    chosen = np.zeros(len(labelled), np.bool_)
    chosen[prototypes] = len(prototypes) <= room // 4
    room -= int(chosen.sum())
    unknown = np.flatnonzero(~labelled & ~chosen)
    known = some_of(np.flatnonzero(labelled & ~chosen), max(int(LABELLED_SHARE * room), room - len(unknown)))
    chosen[known] = chosen[some_of(unknown, room - len(known))] = True
    return np.flatnonzero(chosen)


def _as_lengths(matrix: Floats) -> Floats:
    """The distances made symmetric, hollow and non-negative, on a scale where squares cannot overflow."""
    scaled = matrix.astype(np.float64) / (np.abs(matrix).max() or 1)
    lengths: Floats = (scaled + scaled.T) / 2 - min(scaled.min(), 0)
    np.fill_diagonal(lengths, 0)
    return lengths


def _principal_coordinates(lengths: Floats) -> Floats:
    """Classical multidimensional scaling."""
    products = -(lengths**2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(products)
    points: Floats = vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]].clip(0))
    return points


def _fidelity(points: Floats, lengths: Floats) -> float | None:
    first, second = np.triu_indices(len(points), 1)
    real, mapped = lengths[first, second], np.linalg.norm(points[first] - points[second], axis=1)
    return float(np.corrcoef(real, mapped)[0, 1]) if min(np.ptp(real), np.ptp(mapped)) > 1e-9 else None
