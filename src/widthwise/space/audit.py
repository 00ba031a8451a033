"""Which properties of a metric a matrix of distances has, each with its worst witness."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from widthwise._parallel import row_blocks, run_blocks
from widthwise._text import counted, quoted
from widthwise._types import Array, Floats
from widthwise.space.matrix import as_floats

Property: TypeAlias = Literal["symmetry", "diagonal", "sign", "duplicates", "triangle"]
Triangles: TypeAlias = Literal["all", "sample", "none"]
Violation: TypeAlias = tuple[float, tuple[int, ...]]  # Its size, and the positions of its witness.

PSEUDO_METRIC: tuple[Property, ...] = ("symmetry", "diagonal", "sign", "triangle")
METRIC: tuple[Property, ...] = (*PSEUDO_METRIC, "duplicates")

# Round-off as a share of the largest distance, with room for the arithmetic that made the distances.
SINGLE_ROUND_OFF = 2e-6
DOUBLE_ROUND_OFF = 1e-11
SAMPLED_ITEMS = 1000
TILE = 512

_FAULTS: dict[Property, str] = {
    "symmetry": "the distances are not symmetric: d({0}, {1}) and d({1}, {0}) differ by {worst:.6g}",
    "diagonal": "the diagonal is not zero: d({0}, {0}) is {worst:.6g} away from zero",
    "sign": "a distance is negative: d({0}, {1}) is -{worst:.6g}",
    "duplicates": "there are duplicates: {0} and {1} are at distance zero",
    "triangle": (
        "the triangle inequality fails: d({0}, {2}) exceeds d({0}, {1}) + d({1}, {2}) by {worst:.6g}"
    ),
}


@dataclass(frozen=True)
class Finding:
    """Whether one property holds: True, False, or None if it was neither refuted nor checked in full.

    `worst` is the size of the worst violation seen, even one within the tolerance; for duplicates, it is the
    number of pairs. `witness` holds the ids at which a property fails, and is otherwise empty.
    """

    holds: bool | None
    worst: float = 0.0
    witness: tuple[Hashable, ...] = ()

    def __bool__(self) -> bool:
        return self.holds is True


@dataclass(frozen=True)
class Audit:
    """The findings on a space. A property holds if no violation exceeds `tolerance`.

    `duplicates` holds if there are none. The witness (x, y, z) of `triangle` has d(x, z) > d(x, y) + d(y, z).
    `triangle_items` is the number of items among which every triangle was checked.
    """

    symmetry: Finding
    diagonal: Finding
    sign: Finding
    duplicates: Finding
    triangle: Finding
    tolerance: float
    items: int
    triangle_items: int

    @property
    def is_pseudo_metric(self) -> bool | None:
        """Whether all holds but perhaps `duplicates`; None if that turns on unchecked triangles."""
        return self._all_hold(PSEUDO_METRIC)

    @property
    def is_metric(self) -> bool | None:
        """Whether every property holds; None if that turns on unchecked triangles."""
        return self._all_hold(METRIC)

    def describe(self, name: Property) -> str:
        """What was found on one property, as a clause that can follow "but"."""
        finding: Finding = getattr(self, name)
        if finding.holds is False:
            return _FAULTS[name].format(*map(quoted, finding.witness), worst=finding.worst)
        if finding.holds:
            return "there are none" if name == "duplicates" else "it holds"
        if self.triangle_items:
            return (
                f"the triangle inequality is not confirmed: it holds among a sample of "
                f"{counted(self.triangle_items, 'item')}, and a sample can only refute it"
            )
        return "the triangle inequality was not checked"

    def failure(self, *names: Property) -> str | None:
        """Which of the properties are not known to hold, and at which ids; None if they all hold.

        The default is those of a pseudo-metric.
        """
        unmet = [name for name in names or PSEUDO_METRIC if not getattr(self, name)]
        refuted = [name for name in unmet if getattr(self, name).holds is False]
        return "; ".join(map(self.describe, refuted or unmet)) or None

    def __str__(self) -> str:
        kind = {
            True: "a metric" if self.duplicates else "a pseudo-metric",
            False: "not a metric",
            None: "possibly a metric" if self.duplicates else "possibly a pseudo-metric",
        }[self.is_pseudo_metric]
        allowance = f" (round-off up to {self.tolerance:.2g} is ignored)" if self.tolerance else ""
        heading = f"{counted(self.items, 'item')}: {kind}{allowance}."
        return "\n".join([heading, *(f"  {name + ':':<12}{self.describe(name)}" for name in METRIC)])

    def _all_hold(self, names: Iterable[Property]) -> bool | None:
        verdicts = {getattr(self, name).holds for name in names}
        return False if False in verdicts else None if None in verdicts else True


def round_off(matrix: Array, scale: float) -> float:
    """How large an error rounding can explain, where the largest magnitude is `scale`.

    Whole numbers that their type holds exactly have none. Otherwise the values decide, not their type, since
    single precision may have been widened since.
    """

    def blocks() -> Iterator[Floats]:
        return (as_floats(matrix[rows]) for rows in row_blocks(len(matrix), len(matrix), TILE * TILE))

    exact_up_to = 2**24 if matrix.dtype == np.float32 else 2**50
    if scale <= exact_up_to and all(np.array_equal(block, np.rint(block)) for block in blocks()):
        return 0.0
    single = scale <= float(np.finfo(np.float32).max) and all(
        np.array_equal(block, block.astype(np.float32, copy=False)) for block in blocks()
    )
    return scale * (SINGLE_ROUND_OFF if single else DOUBLE_ROUND_OFF)


def audit_pairs(matrix: Array, ids: pd.Index, lowest: Floats, scale: float, n_jobs: int | None) -> Audit:
    """Every check but the triangle inequality. `lowest` holds each row's least entry."""
    tolerance = round_off(matrix, scale)
    tiles = list(combinations_with_replacement(row_blocks(len(matrix), 1, TILE), 2))
    # Rounding to single precision moves no zero, so a duplicate is judged in double precision.
    zero = min(tolerance, scale * DOUBLE_ROUND_OFF)
    arguments = (
        (matrix[rows, columns], matrix[columns, rows], rows.start, columns.start, zero)
        for rows, columns in tiles
    )
    results = run_blocks(_check_tile, arguments, count=len(tiles), title="Checking pairs", n_jobs=n_jobs)
    asymmetries, twins = zip(*results, strict=True)
    twin_count = sum(count for count, _ in twins)
    first_twins = min((pair for count, pair in twins if count), default=())

    diagonal = np.abs(matrix.diagonal().astype(np.float64))
    row = int(lowest.argmin())
    return Audit(
        symmetry=_finding(max(asymmetries, key=lambda found: found[0]), ids, tolerance),
        diagonal=_finding((diagonal.max(), (int(diagonal.argmax()),)), ids, tolerance),
        sign=_finding((-lowest[row], (row, int(matrix[row].argmin()))), ids, tolerance),
        duplicates=_finding((twin_count, first_twins), ids, 0),
        triangle=Finding(None),
        tolerance=tolerance,
        items=len(matrix),
        triangle_items=0,
    )


def audit_triangles(pairs: Audit, matrix: Array, ids: pd.Index, sample: bool, n_jobs: int | None) -> Audit:
    """`pairs` with a finding on the triangle inequality, among all the items or a fixed sample of them."""
    from widthwise.space.detours import worst_triangle  # Imports Numba.

    if sample and len(matrix) > SAMPLED_ITEMS:
        chosen = np.sort(np.random.default_rng(0).choice(len(matrix), SAMPLED_ITEMS, replace=False))
        matrix, ids = matrix[np.ix_(chosen, chosen)], ids[chosen]
    finding = _finding(worst_triangle(matrix, pairs.symmetry.worst == 0, n_jobs), ids, pairs.tolerance)
    if finding.holds and len(matrix) < pairs.items:
        finding = replace(finding, holds=None)
    return replace(pairs, triangle=finding, triangle_items=len(matrix))


def _finding(violation: Violation, ids: pd.Index, tolerance: float) -> Finding:
    size, positions = max(0.0, float(violation[0])), violation[1]
    if size <= tolerance:
        return Finding(True, size)
    return Finding(False, size, tuple(ids[list(positions)].tolist()))


def _check_tile(tile: Array, mirror: Array, top: int, left: int, zero: float) -> tuple[Violation, Violation]:
    """The worst asymmetry in a tile, and the number of its duplicate pairs with the first of them."""
    forth, back = as_floats(tile), as_floats(as_floats(mirror).T)

    def first_greatest(values: Array) -> tuple[int, int]:
        row, column = divmod(int(values.argmax()), values.shape[1])
        return top + row, left + column

    asymmetry: Violation = (0.0, ())
    nearer = np.abs(forth)
    if not np.array_equal(forth, back):
        gaps = np.abs(np.subtract(forth, back, dtype=np.float64))
        asymmetry, nearer = (gaps.max(), first_greatest(gaps)), np.minimum(nearer, np.abs(back))
    twins = nearer <= np.float64(zero)
    if top == left:
        twins = np.triu(twins, 1)
    return asymmetry, (int(np.count_nonzero(twins)), first_greatest(twins))
