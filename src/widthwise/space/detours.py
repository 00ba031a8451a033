"""The shortest way between two items through a third: the min-plus product, and its two uses."""

from typing import TypeAlias

import numpy as np

from widthwise._kernel import kernel
from widthwise._memory import require_memory
from widthwise._parallel import row_blocks, run_blocks
from widthwise._types import Array, Floats
from widthwise.space.matrix import as_floats

Triangle: TypeAlias = tuple[float, tuple[int, int, int]]
Four: TypeAlias = tuple[float, float, float, float]

TILE_ROWS = 256
TILE_COLUMNS = 1024
STOPS_IN_CACHE = 32
PIVOTS = 256
LEAST_FOR_THREADS = 800  # Fewer items take less time than starting threads does.


def worst_triangle(matrix: Array, symmetric: bool, n_jobs: int | None) -> Triangle:
    """The greatest d(x, z) - d(x, y) - d(y, z), and the positions (x, y, z)."""
    tiles, n_jobs = _tiles(len(matrix), upper=symmetric), n_jobs if len(matrix) >= LEAST_FOR_THREADS else 1
    arguments = (
        (matrix[rows], matrix[:, columns], matrix[rows, columns], rows.start, columns.start)
        for rows, columns in tiles
    )
    found = run_blocks(_worst_in_tile, arguments, count=len(tiles), title="Checking triangles", n_jobs=n_jobs)
    return max(found, key=lambda triangle: triangle[0])


def shortest_path_closure(matrix: Array, n_jobs: int | None) -> Floats:
    """The lengths of the shortest paths, where each entry is a two-way edge: blocked Floyd-Warshall."""
    size = len(matrix)
    require_memory(8 * size * size, f"The closure of {size:,} items")
    paths: Floats = np.minimum(matrix, matrix.T, out=np.empty((size, size)), dtype=np.float64)
    np.maximum(paths, 0, out=paths)  # Round-off below zero would be a negative cycle.
    np.fill_diagonal(paths, 0)
    tiles, n_jobs = _tiles(size, upper=True), n_jobs if size >= LEAST_FOR_THREADS else 1
    for pivots in row_blocks(size, 1, PIVOTS):
        direct = np.minimum(paths[pivots], paths[:, pivots].T)  # Only the upper triangle is kept up to date.
        legs = min_plus(_closed(direct[:, pivots]), direct)
        arguments = ((legs[:, rows].T, legs[:, columns]) for rows, columns in tiles)
        detours = run_blocks(min_plus, arguments, count=len(tiles), title="Finding paths", n_jobs=n_jobs)
        for tile, lengths in zip(tiles, detours, strict=True):
            np.minimum(paths[tile], lengths, out=paths[tile])
    for rows, columns in tiles:
        paths[columns, rows] = paths[rows, columns].T
    paths.flags.writeable = False
    return paths


def min_plus(first_legs: Array, second_legs: Array) -> Floats:
    """The least first_legs[x, y] + second_legs[y, z] over y, for each x and z."""
    first, second = as_floats(first_legs), as_floats(second_legs)
    if first.dtype != second.dtype:  # Two blocks of whole numbers may need different precisions.
        first, second = as_floats(first.astype(np.float64)), as_floats(second.astype(np.float64))
    lengths = np.full((len(first), second.shape[1]), np.inf, first.dtype)
    _shorten(lengths, first, second)
    return lengths


def _closed(paths: Floats) -> Floats:
    """The closure of a small matrix with a zero diagonal. Each squaring doubles the steps of a path."""
    for _ in range(len(paths).bit_length()):
        paths, before = min_plus(paths, paths), paths
        if np.array_equal(paths, before):
            break
    return paths


def _tiles(size: int, upper: bool) -> list[tuple[slice, slice]]:
    """Rows and columns that together hold every entry, or every entry of the upper triangle."""
    return [
        (slice(top, top + TILE_ROWS), slice(left, left + TILE_COLUMNS))
        for top in range(0, size, TILE_ROWS)
        for left in range(top if upper else 0, size, TILE_COLUMNS)
    ]


def _worst_in_tile(first_legs: Array, second_legs: Array, direct: Array, top: int, left: int) -> Triangle:
    excess = np.subtract(direct, min_plus(first_legs, second_legs), dtype=np.float64)
    row, column = divmod(int(excess.argmax()), excess.shape[1])
    detours = np.add(first_legs[row], second_legs[:, column], dtype=np.float64)
    stop = int(detours.argmin())
    return float(direct[row, column]) - float(detours[stop]), (top + row, stop, left + column)


@kernel
def _least(length: float, first: Four, second: Four) -> float:
    for detour in (first[0] + second[0], first[1] + second[1], first[2] + second[2], first[3] + second[3]):
        length = detour if detour < length else length
    return length


@kernel
def _shorten(lengths: Floats, first: Floats, second: Floats) -> None:
    """Take four rows through four stops at a time, so that most operands stay in registers.

    Past the end, the last row or stop is taken again, which changes no minimum.
    """
    last_row, last_stop = len(first) - 1, len(second) - 1
    for start in range(0, len(second), STOPS_IN_CACHE):
        for a in range(0, len(first), 4):
            b, c, d = min(a + 1, last_row), min(a + 2, last_row), min(a + 3, last_row)
            for p in range(start, min(start + STOPS_IN_CACHE, len(second)), 4):
                q, r, s = min(p + 1, last_stop), min(p + 2, last_stop), min(p + 3, last_stop)
                from_a = first[a, p], first[a, q], first[a, r], first[a, s]
                from_b = first[b, p], first[b, q], first[b, r], first[b, s]
                from_c = first[c, p], first[c, q], first[c, r], first[c, s]
                from_d = first[d, p], first[d, q], first[d, r], first[d, s]
                for column in range(lengths.shape[1]):
                    onward = second[p, column], second[q, column], second[r, column], second[s, column]
                    lengths[a, column] = _least(lengths[a, column], from_a, onward)
                    lengths[b, column] = _least(lengths[b, column], from_b, onward)
                    lengths[c, column] = _least(lengths[c, column], from_c, onward)
                    lengths[d, column] = _least(lengths[d, column], from_d, onward)
