"""The three methods of covering a space, at one radius or at many."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from numbers import Real
from typing import Literal, TypeAlias, get_args

import numpy as np

from widthwise._text import a_few, counted
from widthwise._types import Floats, Integers
from widthwise.geometry.balls import Balls, checked_radius, holders_at
from widthwise.geometry.covers.greedy import greedy_cover
from widthwise.geometry.covers.local_search import improve
from widthwise.geometry.covers.lower_bounds import counting_bound, lagrangian_bound
from widthwise.geometry.covers.reduction import reduce_to_core
from widthwise.space.distance_space import DistanceSpace

Method: TypeAlias = Literal["greedy", "refined", "exact"]

# The budgets of "refined" at effort 1, in operations for each pair of an item and a ball that holds it.
REDUCTION_WORK = 10
BOUND_WORK = 20
SEARCH_WORK = 20
EXACT_SEARCH_WORK = 200  # On a large problem, local search finds smaller covers than HiGHS does in time.
LEAST_PAIRS = 100_000  # A small problem is given a few milliseconds all the same.
MOST_PAIRS_FOR_AN_ITEM = 300


@dataclass(frozen=True, eq=False)
class Cover:
    """Centres, as ascending positions, such that each item x has one, c, with `matrix[x, c] <= radius`.

    No cover at this radius has fewer than `lower_bound` centres.
    """

    centres: Integers
    lower_bound: int
    radius: float
    method: Method

    def __post_init__(self) -> None:
        self.centres.flags.writeable = False

    @property
    def optimal(self) -> bool:
        """Whether the cover is proven to be a least one."""
        return len(self) == self.lower_bound

    def __len__(self) -> int:
        return len(self.centres)

    def __str__(self) -> str:
        proof = "the fewest possible" if self.optimal else f"at least {self.lower_bound:,} are needed"
        return f"A cover of radius {self.radius:g} with {counted(len(self), 'centre')} ({proof})."


@dataclass(frozen=True, eq=False)
class CoveringNumbers:
    """A cover for each radius. The covering number lies between `lower_bounds` and `sizes`."""

    covers: tuple[Cover, ...]

    @property
    def radii(self) -> Floats:
        return np.array([found.radius for found in self.covers], np.float64)

    @property
    def sizes(self) -> Integers:
        return np.array([len(found) for found in self.covers], np.int64)

    @property
    def lower_bounds(self) -> Integers:
        return np.array([found.lower_bound for found in self.covers], np.int64)


def cover(
    space: DistanceSpace,
    radius: float,
    method: Method = "refined",
    *,
    effort: float = 1.0,
    time_limit: float = 60.0,
    n_jobs: int | None = -1,
) -> Cover:
    """A small set of centres whose closed balls hold every item, with a proven lower bound.

    "greedy" is the paper's method. "refined" is never larger: it reduces the problem, covers it greedily and
    improves that by local search, for a number of operations that is proportional to `effort`. "exact" gives
    what is still open to an integer program, for about `time_limit` seconds at most.

    >>> print(cover(DistanceSpace.from_items([[0], [1], [2], [10], [11], [12]]), radius=1))
    A cover of radius 1 with 2 centres (the fewest possible).
    """
    numbers = covering_numbers(space, [radius], method, effort=effort, time_limit=time_limit, n_jobs=n_jobs)
    return numbers.covers[0]


def covering_numbers(
    space: DistanceSpace,
    radii: Iterable[float],
    method: Method = "refined",
    *,
    effort: float = 1.0,
    time_limit: float = 60.0,
    n_jobs: int | None = -1,
) -> CoveringNumbers:
    """`cover` at each radius, in the order given. Neither sizes nor lower bounds rise with the radius.

    One pass over the matrix serves several radii, and those with the same balls are solved once. A cover
    also serves every larger radius, and a lower bound every smaller one.

    >>> covering_numbers(DistanceSpace.from_items([[0], [1], [2], [10]]), [0, 1, 8]).sizes
    array([4, 2, 1])
    """
    if method not in get_args(Method):
        raise ValueError(f"method must be 'greedy', 'refined' or 'exact'; got {method!r}.")
    if not (isinstance(effort, Real) and 0 <= effort < math.inf):
        raise ValueError(f"effort must be a finite number, zero or more; got {effort!r}.")
    if not (isinstance(time_limit, Real) and time_limit >= 0):
        raise ValueError(f"time_limit must be a number of seconds, zero or more; got {time_limit!r}.")
    wanted = [checked_radius(space, radius) for radius in radii]
    ascending = sorted(set(wanted))

    found: list[Cover] = []
    pairs = 0
    for radius, holders in zip(ascending, holders_at(space, ascending, n_jobs), strict=True):
        balls = Balls.from_holders(holders, len(space))
        _require_a_cover(space, radius, balls)
        pairs_before, pairs = pairs, balls.pairs
        if pairs != pairs_before:
            centres, lower_bound = _solve(balls, method, effort, time_limit)
            if found and len(found[-1]) < len(centres):
                centres = found[-1].centres
        found.append(Cover(centres, lower_bound, radius, method))
        if len(centres) == 1:
            break
    found += [replace(found[-1], radius=radius) for radius in ascending[len(found) :]]

    bounds = accumulate((each.lower_bound for each in reversed(found)), max)
    by_radius = {
        each.radius: replace(each, lower_bound=bound) for each, bound in zip(found[::-1], bounds, strict=True)
    }
    return CoveringNumbers(tuple(by_radius[radius] for radius in wanted))


def _require_a_cover(space: DistanceSpace, radius: float, balls: Balls) -> None:
    stranded = balls.holder_counts == 0
    if stranded.any():
        raise ValueError(
            f"There is no cover of radius {radius:g}: no item, not even itself, is that near to "
            f"{a_few(space.index[stranded])}. The least radius with a cover is {space.row_ends[0].max()}."
        )


def _solve(balls: Balls, method: Method, effort: float, time_limit: float) -> tuple[Integers, int]:
    plain, plain_bound = greedy_cover(balls), counting_bound(balls)
    if method == "greedy" or len(plain) == plain_bound:
        return plain, plain_bound

    budget = effort * max(LEAST_PAIRS, min(balls.pairs, MOST_PAIRS_FOR_AN_ITEM * balls.items))
    core = reduce_to_core(balls, int(REDUCTION_WORK * budget))
    centres = greedy_cover(core.balls)
    bound = max(counting_bound(core.balls), plain_bound - len(core.forced))
    if bound < len(centres):
        bound = max(bound, lagrangian_bound(core.balls, len(centres), int(BOUND_WORK * budget)))
        search_work = EXACT_SEARCH_WORK if method == "exact" else SEARCH_WORK
        centres = improve(core.balls, centres, bound, int(search_work * budget))
    if method == "exact" and bound < len(centres):
        from widthwise.geometry.covers.integer_program import solve_integer_program  # Imports HiGHS.

        centres, proven = solve_integer_program(core.balls, centres, time_limit)
        bound = max(bound, proven)
    return min(core.completed(centres), plain, key=len), len(core.forced) + bound
