"""A closed space: every item that will ever be classified, and all their distances."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numpy as np
import pandas as pd

from widthwise._text import counted
from widthwise._types import Array, Floats, Integers
from widthwise.space.audit import Audit, Triangles, audit_pairs, audit_triangles
from widthwise.space.blocks import ComputedDistances, StoredDistances
from widthwise.space.ids import as_index, id_array, locate, require_unique, row_ids_of
from widthwise.space.matrix import as_floats, require_distances, square_matrix, unpack_table
from widthwise.space.metrics import Metric

Derived = TypeVar("Derived")


class DistanceSpace:
    """A fixed set of items and their distances. Passing one as `metric` declares the closed setting.

    `matrix[x, p]` is d(x, p). It is a square or condensed array, a memory map or a labelled table, and need
    not be symmetric, non-negative or zero on its diagonal. It is copied, unless it is a memory map or
    read-only. `ids` default to the table's own, or to 0..N-1.

    >>> space = DistanceSpace([[0, 1, 4], [1, 0, 3], [4, 3, 0]], ids=["a", "b", "c"])
    >>> len(space), space.diameter
    (3, 4.0)
    """

    def __init__(self, matrix: Any, ids: Iterable[Hashable] | None = None) -> None:
        given, row_ids, column_ids = unpack_table(matrix)
        values, index = square_matrix(given, row_ids, column_ids)
        if ids is not None:
            index = as_index(ids)
            if len(index) != len(values):
                raise ValueError(f"Got {counted(len(index), 'id')} for {counted(len(values), 'item')}.")
            require_unique(index, "the items")
        self._row_ends = require_distances(values, index)
        self._matrix = _frozen(values, given)
        self._index = index
        self._derived: dict[Hashable, Any] = {}

    @classmethod
    def from_items(
        cls,
        items: Any,
        metric: str | Callable[..., float] = "euclidean",
        ids: Iterable[Hashable] | None = None,
        *,
        metric_params: Mapping[str, Any] | None = None,
        n_jobs: int | None = -1,
    ) -> Self:
        """The space of `items` under a named or callable metric. Ids default to the items' pandas index."""
        measure = Metric(metric, metric_params or {})
        values = measure.read(items)
        index = row_ids_of(items) if ids is None else as_index(ids)
        names = index if index is not None and len(index) == len(values) else pd.RangeIndex(len(values))
        return cls(ComputedDistances(measure, values, values, names, names).dense(n_jobs), index)

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        ids: Iterable[Hashable] | None = None,
        *,
        directed: bool | None = None,
        weight: str | None = "weight",
        n_jobs: int | None = -1,
    ) -> Self:
        """The nodes of a connected graph, with the lengths of the shortest paths as their distances.

        In a SciPy sparse matrix, each stored entry [x, y], even a zero, is the length of an edge from x to y.
        In a NetworkX graph, the nodes are the ids, and a length is the edge's attribute `weight`, or 1.
        `weight=None` gives every edge the length 1, and `directed=False` lets it be taken both ways.
        """
        from widthwise.space.graphs import path_lengths

        return cls(*path_lengths(graph, ids, directed, weight, n_jobs))

    @property
    def ids(self) -> Array:
        """The items' ids, in the order of the matrix."""
        return id_array(self._index)

    @property
    def index(self) -> pd.Index:
        """The ids as a pandas index."""
        return self._index

    @property
    def matrix(self) -> Array:
        """The distances, read-only. A memory map keeps its type; anything else is float32 or float64."""
        return self._matrix

    @property
    def diameter(self) -> float:
        """The greatest distance."""
        return float(self._row_ends[1].max())

    @property
    def row_ends(self) -> tuple[Floats, Floats]:
        """The least and the greatest distance in each row."""
        return self._row_ends[0].copy(), self._row_ends[1].copy()

    @property
    def distances(self) -> StoredDistances:
        """The matrix as a source of blocks."""
        return StoredDistances.whole(self._matrix)

    def positions(self, ids: Iterable[Hashable]) -> Integers:
        """Where each id lies in the space. Unknown ids are refused by name."""
        return locate(as_index(ids), self._index, "the items of the space")

    def audit(self, triangles: Triangles = "all", *, n_jobs: int | None = -1) -> Audit:
        """Check the properties of a metric. The result is kept, so asking again costs nothing.

        `triangles="all"` takes N^3 steps, and the other checks N^2. `"sample"` checks the triangles among
        1,000 items, which can refute the inequality but not confirm it for more; `"none"` checks none.

        >>> DistanceSpace([[0, 1, 5], [1, 0, 3], [5, 3, 0]], ids=["a", "b", "c"]).audit().triangle
        Finding(holds=False, worst=1.0, witness=('a', 'b', 'c'))
        """
        if triangles not in ("all", "sample", "none"):
            raise ValueError(f"triangles must be 'all', 'sample' or 'none'; got {triangles!r}.")

        def check() -> Audit:
            if triangles == "none":
                scale = float(np.abs(self._row_ends).max())
                return audit_pairs(self._matrix, self._index, self._row_ends[0], scale, n_jobs)
            pairs = self.audit("none", n_jobs=n_jobs)
            return audit_triangles(pairs, self._matrix, self._index, triangles == "sample", n_jobs)

        return self.derived(("audit", triangles), check)

    def closure(self, *, n_jobs: int | None = -1) -> Self:
        """The same items under the greatest pseudo-metric that exceeds none of these distances.

        Its d(x, y) is the length of the shortest path between x and y, each step taken in its shorter
        direction. It is a metric unless two items are at distance zero.

        >>> DistanceSpace([[0, 1, 5], [1, 0, 3], [5, 3, 0]]).closure().diameter
        4.0
        """
        from widthwise.space.detours import shortest_path_closure  # Imports Numba.

        if failure := self.audit("none", n_jobs=n_jobs).failure("sign"):
            raise ValueError(f"Shortest paths need distances that are not negative, but {failure}.")
        return type(self)(shortest_path_closure(self._matrix, n_jobs), self._index)

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """`compute()`, kept under `key`: the space never changes, so neither does what follows from it."""
        if key not in self._derived:
            self._derived[key] = compute()
        return cast(Derived, self._derived[key])

    def __len__(self) -> int:
        return len(self._index)

    def __repr__(self) -> str:
        return f"DistanceSpace({counted(len(self), 'item')}, diameter {self.diameter:g})"

    def __sklearn_clone__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        matrix = self._matrix
        if isinstance(matrix, np.memmap) and _maps_its_whole_file(matrix):
            layout = (matrix.filename, matrix.dtype, "r", matrix.offset, matrix.shape, "C")
            return _reopen, (layout, self._index)
        return type(self), (np.asarray(matrix), self._index)


def _frozen(values: Array, given: Array) -> Array:
    """`values`, in a form that the caller can no longer change."""
    if isinstance(values, np.memmap):
        view = values.view()
        view.flags.writeable = False
        return view
    floats = as_floats(values)
    owner = given.base if isinstance(given.base, np.ndarray) else given
    return (
        as_floats(floats.copy()) if owner.flags.writeable and np.may_share_memory(floats, given) else floats
    )


def _maps_its_whole_file(matrix: np.memmap[Any, Any]) -> bool:
    """Whether the file's name and offset describe `matrix`. A slice keeps those of its parent."""
    if matrix.filename is None or matrix.mode == "c" or not matrix.flags.c_contiguous:
        return False
    path = Path(matrix.filename)
    return path.is_file() and path.stat().st_size == matrix.offset + matrix.nbytes


def _reopen(layout: tuple[Any, ...], ids: pd.Index) -> DistanceSpace:
    return DistanceSpace(np.memmap(*layout), ids)
