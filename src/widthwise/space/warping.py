"""Dynamic time warping, from one series to many at once, so that its recurrence vectorises."""

import numpy as np

from widthwise._kernel import kernel
from widthwise._types import Array, Floats, Integers

LANES = 32


def dtw(rows: Array, columns: Array, window: int | None = None) -> Floats:
    """The root of the least sum of squared differences along a warping path.

    With `window`, a path strays fewer than that many steps from the diagonal, plus the difference in length.
    """
    if window is not None and (window != int(window) or window < 1):
        raise ValueError(
            f"window is a whole number of steps, at least 1 (which allows no warping); got {window}."
        )
    if rows[0].shape[1] != columns[0].shape[1]:
        raise ValueError(
            f"These series have {rows[0].shape[1]} channels; the model's have {columns[0].shape[1]}."
        )
    if len(columns) < min(len(rows), LANES):  # The distance is symmetric, and lanes should be full.
        return dtw(columns, rows, window).T
    starts = np.cumsum([0, *map(len, rows)])
    joined = np.concatenate(list(rows))
    lengths = np.array([len(series) for series in columns])
    distances = np.empty((len(rows), len(columns)))
    by_length = np.argsort(lengths)
    for first in range(0, len(columns), LANES):
        batch = by_length[first : first + LANES]
        lanes = np.zeros((lengths[batch[-1]], joined.shape[1], LANES))
        for lane, column in enumerate(batch):
            lanes[: lengths[column], :, lane] = columns[column]
        reach = len(joined) + len(lanes) if window is None else int(window)
        distances[:, batch] = _warp(joined, starts, lanes, np.resize(lengths[batch], LANES), reach)[
            :, : len(batch)
        ]
    return np.sqrt(distances, out=distances)


@kernel
def _warp(joined: Floats, starts: Integers, lanes: Floats, lengths: Integers, window: int) -> Floats:
    longest, channels, _ = lanes.shape
    shortest = lengths[0]
    sums = np.empty((len(starts) - 1, LANES))
    path = np.empty((longest + 1, LANES))  # path[j]: the best way to reach the time j - 1 of each lane.
    diagonal, left, cost = np.empty(LANES), np.empty(LANES), np.empty(LANES)
    for row in range(len(sums)):
        length = starts[row + 1] - starts[row]
        path[:] = np.inf
        path[0] = 0
        for time in range(length):
            first = max(0, time - max(0, length - shortest) - window + 1)
            for lane in range(LANES):
                diagonal[lane], left[lane], path[first, lane] = path[first, lane], np.inf, np.inf
            for other in range(first, min(longest, time + max(0, longest - length) + window)):
                at, lag = np.uint64(other), time - other
                for lane in range(LANES):
                    gap = length - lengths[lane]
                    inside = (lag < window + max(0, gap)) & (-lag < window + max(0, -gap))
                    cost[lane] = 0.0 if inside else np.inf
                for channel in range(channels):
                    value = joined[starts[row] + time, channel]
                    for lane in range(LANES):
                        cost[lane] += (value - lanes[at, channel, lane]) ** 2
                at += np.uint64(1)
                for lane in range(LANES):
                    above = path[at, lane]
                    best = diagonal[lane] if diagonal[lane] < above else above
                    best = (left[lane] if left[lane] < best else best) + cost[lane]
                    diagonal[lane], left[lane], path[at, lane] = above, best, best
        for lane in range(LANES):
            sums[row, lane] = path[lengths[lane], lane]
    return sums
