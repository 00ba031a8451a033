"""Algorithm 1 of the half-space paper, the construction behind its Lemma 7."""

from heapq import heappop, heappush
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from widthwise._types import Mask
from widthwise.bounds.cube import lightest_vertices

Column: TypeAlias = tuple[int, ...]  # The positions of its ones, descending.


def transfer_ones(matrix: ArrayLike) -> Mask:
    """Algorithm 1, repaired: move ones from duplicate and heavier columns into the lightest missing one.

    Positive entries are the ones. The result has the same weight M, starts with the zero column, and has no
    fewer distinct columns: lambda(M) + 1, or one less if too few ones are left to complete the last.

    >>> transfer_ones([[1], [1]]).astype(int)
    array([[0, 0, 1],
           [0, 1, 0]])
    """
    ones = np.asarray(matrix) > 0
    if ones.ndim != 2:
        raise ValueError(f"Algorithm 1 takes a matrix; got an array of shape {ones.shape}.")
    distinct: set[Column] = {()}
    duplicates: list[Column] = []
    heaviest_first: list[tuple[int, Column]] = [(0, ())]

    def put(column: Column) -> None:
        if column not in distinct:
            distinct.add(column)
            heappush(heaviest_first, (-len(column), column))
        elif column:
            duplicates.append(column)

    for given in ones.T:
        put(tuple(np.flatnonzero(given)[::-1].tolist()))
    for vertex in lightest_vertices(len(ones)):
        if vertex in distinct:
            continue
        needed = len(vertex)
        donors: list[Column] = []
        while duplicates and sum(map(len, donors)) < needed:
            donors.append(duplicates.pop())
        if sum(map(len, donors)) < needed:
            # One heavier column is enough, so the count of distinct columns never falls.
            _, heaviest = heappop(heaviest_first)
            if len(heaviest) <= needed:
                duplicates += donors
                break
            distinct.remove(heaviest)
            donors.append(heaviest)
        distinct.add(vertex)
        left_over = sum(map(len, donors)) - needed
        put(donors[-1][:left_over])

    columns = sorted(distinct, key=lambda column: (len(column), [-row for row in column])) + duplicates
    result = np.zeros((len(ones), len(columns)), bool)
    for position, column in enumerate(columns):
        result[list(column), position] = True
    return result
