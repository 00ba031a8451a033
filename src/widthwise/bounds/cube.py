"""The arithmetic of the shells of the N-cube (half-space paper, section 4.4), in exact integers.

Shell j holds the vertices with j ones. A weight is a number of ones, spent on the non-zero vertices from the
lightest up. The paper leaves a weight past that of the whole cube undefined; here it stops at the cube.
"""

import math
import operator
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from widthwise._types import Integers


class RoundedWeights(NamedTuple):
    """R and lambda(R) after each level, from the greatest level down."""

    weights: Integers
    vertices: Integers


def vertices_in_shells(shells: int, size: int) -> int:
    """b (4.14): the number of vertices in shells 1 to `shells` of the cube of dimension `size`.

    >>> vertices_in_shells(2, 4)
    10
    """
    return sum(math.comb(size, shell) for shell in _first_shells(shells, size))


def weight_of_shells(shells: int, size: int) -> int:
    """l (4.15): the number of ones in shells 1 to `shells`.

    >>> weight_of_shells(2, 4)
    16
    """
    return sum(shell * math.comb(size, shell) for shell in _first_shells(shells, size))


def last_shell(weight: int, size: int) -> int:
    """Q (4.16): the shell in which `weight` ones run out. Q(0) is 0.

    >>> last_shell(17, 4)
    3
    """
    return _spend(weight, size)[0]


def round_weight(weight: int, size: int) -> int:
    """The paper's rounding: `weight`, and the ones that complete its last vertex.

    >>> round_weight(17, 4)
    19
    """
    return _spend(weight, size)[1]


def vertices_of_weight(weight: int, size: int) -> int:
    """lambda (4.19): how many vertices `weight` ones fill, the last perhaps in part.

    >>> vertices_of_weight(10, 4)
    7
    """
    return _spend(weight, size)[2]


def rounded_weights(multiplicities: Sequence[int] | Integers, size: int) -> RoundedWeights:
    """R (4.17) and lambda(R) (4.20): each multiplicity is added in turn, and the sum rounded.

    >>> rounded_weights([1, 1, 1, 1, 1, 3], 4)
    RoundedWeights(weights=array([ 1,  2,  3,  4,  6, 10]), vertices=array([1, 2, 3, 4, 5, 7]))
    """
    counts = _as_multiplicities(multiplicities)
    weights, vertices = np.empty_like(counts), np.empty_like(counts)
    start = 0
    while start < len(counts):
        before = int(weights[start - 1]) if start else 0
        shell, weight, taken = _spend(before + int(counts[start]), size)
        if shell == size:
            weights[start:], vertices[start:] = weight, taken
            break
        # Until this shell is full, each level takes whole vertices of it, so one running sum does them all.
        added = np.append(0, np.cumsum(-(-counts[start + 1 :] // shell)))
        added = added[added <= vertices_in_shells(shell, size) - taken]
        run = slice(start, start + len(added))
        weights[run], vertices[run] = weight + shell * added, taken + added
        start = run.stop
    return RoundedWeights(weights, vertices)


def lightest_vertices(size: int) -> Iterator[tuple[int, ...]]:
    """The positions of the ones of each non-zero vertex, in the order of the columns of the paper's F'."""
    rows = range(size - 1, -1, -1)
    return chain.from_iterable(combinations(rows, shell) for shell in range(1, size + 1))


def _spend(weight: int, size: int) -> tuple[int, int, int]:
    """Q, the rounding and lambda of `weight`."""
    weight = _at_least(0, weight, "A weight")
    size = _at_least(1, size, "The cube's dimension")
    shell = spent = vertices = 0
    while spent < weight and shell < size:
        shell += 1
        taken = min(math.comb(size, shell), -((spent - weight) // shell))
        spent, vertices = spent + shell * taken, vertices + taken
    return shell, spent, vertices


def _first_shells(shells: int, size: int) -> range:
    return range(1, min(_at_least(0, shells, "A shell"), _at_least(1, size, "The cube's dimension")) + 1)


def _at_least(least: int, value: int, name: str) -> int:
    """`value` as a Python integer, which cannot overflow."""
    if operator.index(value) < least:
        raise ValueError(f"{name} must be at least {least}; got {value}.")
    return operator.index(value)


def _as_multiplicities(multiplicities: Sequence[int] | Integers) -> Integers:
    counts = np.asarray(multiplicities)
    # Under this sum no shell past the 56th is reached, so that rounding cannot overflow 64 bits.
    if counts.ndim != 1 or (
        counts.size and (counts.dtype.kind not in "iu" or counts.min() < 1 or counts.sum(dtype=float) > 2**56)
    ):
        raise ValueError(
            f"Multiplicities must be a list of positive integers whose sum is at most 2**56; got {counts}."
        )
    return counts.astype(np.int64)
