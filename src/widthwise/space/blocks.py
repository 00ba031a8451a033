"""The one source of blocks of distances, whether they are stored or have to be computed."""

import math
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
CALLABLE_TILES = 64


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
    def cost(self) -> int:
        """Roughly how many stored distances can be read in the time that one of these takes."""
        return 1

    def map_rows(
        self,
        function: Callable[..., Result],
        *shared: Any,
        by_row: Sequence[Array] = (),
        extra_cells: int = 0,
        block_rows: int | None = None,
        title: str,
        n_jobs: int | None = -1,
    ) -> Iterator[Result]:
        """Yield `function(block, *its part of by_row, *shared)` for each block of rows, in order.

        `extra_cells` is the function's own work for one row, in the units of reading one distance. It sets
        the size of a block, unless `block_rows` does.
        """
        row_cells = max(1, self.shape[1] * self.cost + extra_cells)
        blocks = row_blocks(self.shape[0], row_cells, block_rows * row_cells if block_rows else BLOCK_CELLS)
        arguments = (
            (function, self.select(block), *(values[block] for values in by_row), *shared) for block in blocks
        )
        return run_blocks(_on_block, arguments, count=len(blocks), title=title, n_jobs=n_jobs)

    @abstractmethod
    def dense(self, n_jobs: int | None = -1) -> Floats:
        """Every distance, in one array like that of `compute`, but on all the workers."""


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

    def dense(self, n_jobs: int | None = -1) -> Floats:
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
    def cost(self) -> int:
        return self.metric.cost(self.column_items)

    def select(self, rows: Selection = ALL, columns: Selection = ALL) -> Self:
        row_items = self.row_items[rows]
        # One set of items on both sides stays one object, so that only half of its distances are computed.
        is_square = self.row_items is self.column_items and np.array_equal(rows, columns)  # type: ignore[arg-type]
        return replace(
            self,
            row_items=row_items,
            column_items=row_items if is_square else self.column_items[columns],
            row_ids=self.row_ids[rows],
            column_ids=self.column_ids[columns],
        )

    def compute(self) -> Floats:
        return as_floats(
            self.metric.between(self.row_items, self.column_items, self.row_ids, self.column_ids)
        )

    def dense(self, n_jobs: int | None = -1) -> Floats:
        rows, columns = self.shape
        require_memory(8 * rows * columns, f"A matrix of {rows:,} by {columns:,} distances")
        # A named metric is symmetric, so among one set of items half of the work is enough.
        mirrored = self.row_items is self.column_items and not callable(self.metric.function)
        cells = BLOCK_CELLS // 8 // self.cost
        if callable(self.metric.function):  # It may be quick after all, and then tiles must not be countless.
            cells = min(max(cells, rows * columns // CALLABLE_TILES), BLOCK_CELLS // 8)
        side = max(1, math.isqrt(cells))
        row_runs = row_blocks(rows, 1, max(side, side * side // columns))
        tiles = [
            (down, across)
            for down in row_runs
            for across in row_blocks(columns, 1, max(side, side * side // rows))
            if not mirrored or across.start >= down.start
        ]
        arguments = ((self.select(*tile),) for tile in tiles)
        computed = run_blocks(
            type(self).compute, arguments, count=len(tiles), title="Computing distances", n_jobs=n_jobs
        )
        matrix: Floats = np.empty(0)
        for (down, across), tile in zip(tiles, computed, strict=True):
            matrix = matrix if matrix.size else np.empty(self.shape, tile.dtype)
            if mirrored:
                matrix[across, down] = tile.T
            matrix[down, across] = tile
        matrix.flags.writeable = False
        return matrix
