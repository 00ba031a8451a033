"""The one source of blocks of distances, whether they are stored or have to be computed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from widthwise._memory import require_memory
from widthwise._parallel import BLOCK_CELLS, row_blocks, run_blocks
from widthwise._types import Array, Floats, Integers
from widthwise.space.matrix import as_floats
from widthwise.space.metrics import Metric

Result = TypeVar("Result")
Selection: TypeAlias = Integers | slice
ALL = slice(None)


class Distances(ABC):
    """The distances from some items (rows) to some others (columns), produced only when asked for."""

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @abstractmethod
    def select(self, rows: Selection = ALL, columns: Selection = ALL) -> Self:
        """Some of the rows and columns. No distance is read or computed."""

    @abstractmethod
    def compute(self) -> Floats:
        """Every distance, on this thread, in the form of `as_floats`."""

    @property
    def block_cells(self) -> int:
        """How many distances make one block of work."""
        return BLOCK_CELLS

    def map_rows(
        self,
        function: Callable[..., Result],
        *shared: Any,
        by_row: Sequence[Array] = (),
        extra_cells: int = 0,
        title: str,
        n_jobs: int | None = -1,
    ) -> Iterator[Result]:
        """Yield `function(block, *its part of by_row, *shared)` for each block of rows, in order.

        `extra_cells` is the function's own work for one row, in the units of reading one distance.
        """
        rows, columns = self.shape
        blocks = row_blocks(rows, columns * BLOCK_CELLS // self.block_cells + extra_cells)
        arguments = (
            (function, self.select(block), *(values[block] for values in by_row), *shared) for block in blocks
        )
        return run_blocks(_on_block, arguments, count=len(blocks), title=title, n_jobs=n_jobs)

    def dense(self, n_jobs: int | None = -1, dtype: type[np.floating[Any]] = np.float64) -> Floats:
        """Every distance, in one array. Computed ones are kept as `dtype`."""
        rows, columns = self.shape
        require_memory(
            rows * columns * np.dtype(dtype).itemsize,
            f"A matrix of {rows:,} by {columns:,} distances",
            "The vote needs no such matrix.",
        )
        matrix, filled = np.empty(self.shape, dtype), 0
        for block in self.map_rows(np.asarray, title="Computing distances", n_jobs=n_jobs):
            matrix[filled : filled + len(block)] = block
            filled += len(block)
        matrix.flags.writeable = False
        return matrix


def _on_block(function: Callable[..., Result], distances: Distances, *arguments: Any) -> Result:
    return function(distances.compute(), *arguments)


@dataclass(frozen=True, eq=False)
class StoredDistances(Distances):
    """Rows and columns of a matrix that is already checked. It may be a memory map, of any real type."""

    matrix: Array
    rows: Integers
    columns: Integers

    @classmethod
    def whole(cls, matrix: Array) -> Self:
        return cls(matrix, np.arange(matrix.shape[0]), np.arange(matrix.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def select(self, rows: Selection = ALL, columns: Selection = ALL) -> Self:
        return replace(self, rows=self.rows[rows], columns=self.columns[columns])

    def compute(self) -> Floats:
        rows, columns = _as_run(self.rows), _as_run(self.columns)
        if isinstance(columns, slice):
            return as_floats(self.matrix[rows, columns])
        if isinstance(rows, slice) and self.matrix.flags.c_contiguous:
            return as_floats(self.matrix[rows].take(columns, axis=1))
        return as_floats(self.matrix[np.ix_(self.rows, columns)])

    def dense(self, n_jobs: int | None = -1, dtype: type[np.floating[Any]] = np.float64) -> Floats:
        return self.compute()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker is sent its own block, not the matrix that the block lies in.
        return type(self).whole, (self.compute(),)


def _as_run(positions: Integers) -> Selection:
    """Consecutive positions as a slice, which NumPy reads without a copy."""
    if (
        len(positions)
        and positions[-1] - positions[0] == len(positions) - 1
        and (np.diff(positions) == 1).all()
    ):
        return slice(positions[0], positions[-1] + 1)
    return positions


@dataclass(frozen=True, eq=False)
class ComputedDistances(Distances):
    """A metric between two sets of items. Their ids are there to name a pair that fails."""

    metric: Metric
    row_items: Array
    column_items: Array
    row_ids: pd.Index
    column_ids: pd.Index

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_items), len(self.column_items)

    @property
    def block_cells(self) -> int:
        return max(1, BLOCK_CELLS // self.metric.cost(self.column_items))

    def select(self, rows: Selection = ALL, columns: Selection = ALL) -> Self:
        return replace(
            self,
            row_items=self.row_items[rows],
            column_items=self.column_items[columns],
            row_ids=self.row_ids[rows],
            column_ids=self.column_ids[columns],
        )

    def compute(self) -> Floats:
        return as_floats(
            self.metric.between(self.row_items, self.column_items, self.row_ids, self.column_ids)
        )
