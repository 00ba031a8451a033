"""How crowded a space is at a radius, and what that says of its covers (sample-width paper, section VIII)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from widthwise._parallel import row_blocks
from widthwise._text import a_few
from widthwise._types import Integers
from widthwise.bounds.domination import arnautov_bound, c4_free_bound, marcu_bound, vizing_bound
from widthwise.geometry.balls import checked_radius, holders_at, in_own_ball
from widthwise.geometry.bits import Bits, row_counts, set_diagonal, to_sparse, transpose
from widthwise.space.distance_space import DistanceSpace


@dataclass(frozen=True)
class DensityBounds:
    """Upper bounds on the covering number at `radius`. One whose condition fails is None.

    `marcu` needs two items. `c4_free` needs a least density of 3 and a graph with no 4-cycle.
    """

    radius: float
    least_density: int
    mean_density: float
    greatest_density: int
    vizing: float
    marcu: int | None
    arnautov: float
    c4_free: float | None

    @property
    def best(self) -> int:
        """The least of the bounds, rounded down: some cover has this many centres or fewer."""
        bounds = self.vizing, self.marcu, self.arnautov, self.c4_free
        return math.floor(min(bound for bound in bounds if bound is not None))


def densities(space: DistanceSpace, radius: float, *, n_jobs: int | None = -1) -> Integers:
    """For each item x, the number of items y with d(x, y) <= radius, x among them (Definition 8.1).

    >>> densities(DistanceSpace.from_items([[0], [1], [2], [10]]), radius=1)
    array([2, 3, 2, 1])
    """
    return row_counts(next(holders_at(space, [checked_radius(space, radius)], n_jobs)))


def radius_graph(space: DistanceSpace, radius: float, *, n_jobs: int | None = -1) -> Any:
    """The graph G_gamma, which joins distinct items within `radius`, as a boolean SciPy CSR array.

    The graph is undirected. Where round-off puts `radius` between d(x, y) and d(y, x) there is no edge, and
    where real asymmetry does, the space is refused.

    >>> radius_graph(DistanceSpace.from_items([[0], [1], [2], [10]]), radius=1).sum(axis=1)
    array([1, 2, 1, 0])
    """
    return to_sparse(_edges(space, checked_radius(space, radius), n_jobs), len(space))


def density_bounds(space: DistanceSpace, radius: float, *, n_jobs: int | None = -1) -> DensityBounds:
    """Bounds on the covering number from the degrees of `radius_graph`, without finding a cover.

    >>> density_bounds(DistanceSpace.from_items([[0], [1], [2], [10]]), radius=1).best
    2
    """
    radius = checked_radius(space, radius)
    outside = ~in_own_ball(space, radius)
    if outside.any():
        raise ValueError(
            f"Density bounds need each item to lie in its own ball, but the diagonal exceeds the radius "
            f"{radius:g} at {a_few(space.index[outside])}. cover() needs no zero diagonal."
        )
    edges = _edges(space, radius, n_jobs)
    degrees = row_counts(edges)
    size, least, greatest, total = len(space), int(degrees.min()), int(degrees.max()), int(degrees.sum())
    return DensityBounds(
        radius=radius,
        least_density=least + 1,
        mean_density=total / size + 1,
        greatest_density=greatest + 1,
        vizing=vizing_bound(size, total // 2),
        marcu=marcu_bound(size, least, greatest) if size >= 2 else None,
        arnautov=arnautov_bound(size, least),
        c4_free=c4_free_bound(size, least) if least >= 2 and not _has_four_cycle(edges, degrees) else None,
    )


def _edges(space: DistanceSpace, radius: float, n_jobs: int | None) -> Bits:
    forth = next(holders_at(space, [radius], n_jobs))
    set_diagonal(forth, np.zeros(len(space), np.bool_))
    back = transpose(forth, len(space))
    if not np.array_equal(forth, back) and (
        failure := space.audit("none", n_jobs=n_jobs).failure("symmetry")
    ):
        raise ValueError(
            f"The graph at radius {radius:g} must be undirected, but {failure}. cover() needs no symmetry, "
            "and space.closure() has it."
        )
    return forth & back


def _has_four_cycle(edges: Bits, degrees: Integers) -> bool:
    """Whether some two vertices have two neighbours in common."""
    size = len(edges)
    if (degrees * (degrees - 1)).sum() > size * (size - 1):  # More paths of two edges than pairs of ends.
        return True
    graph = to_sparse(edges, size, np.int32)
    for rows in row_blocks(size, size):
        common = (graph[rows] @ graph).tocoo()
        if ((common.data > 1) & (common.row + rows.start != common.col)).any():
            return True
    return False
