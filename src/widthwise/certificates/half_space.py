"""Certificates for a half-space chosen on the sample itself, by a union over the pairs it could have been.

A margin of zero counts as an error, whichever way the tie is broken.
"""

import math

import numpy as np

from widthwise._types import Floats, Integers
from widthwise.certificates.certificate import (
    DRAWN_FROM_SPACE,
    FIXED_SPACE,
    INDEPENDENT,
    NEW_ITEMS,
    NO_UNSEEN_CLASS,
    PAIRWISE_DISTANCE,
    SPACE_ITEMS,
)
from widthwise.certificates.counts import ErrorCount, PoolCount
from widthwise.certificates.methods import UNIFORM_SUBSET, require_pool


def compression(margins: Floats, prototypes: Integers) -> ErrorCount:
    """Open setting: given the two prototypes, the other training items are fresh draws.

    The sample also names the two classes, which the union pays for only if there are no others.
    """
    others = np.delete(margins, prototypes)
    assumptions = (INDEPENDENT, PAIRWISE_DISTANCE, NO_UNSEEN_CLASS)
    return ErrorCount(
        "compression", _errors(others), len(others), NEW_ITEMS, assumptions, _log_pairs(len(margins))
    )


def finite_class(margins: Floats, space_size: int) -> ErrorCount:
    """Closed setting: every half-space of the space was fixed before the sample was drawn."""
    return ErrorCount(
        "finite-class",
        _errors(margins),
        len(margins),
        SPACE_ITEMS,
        (DRAWN_FROM_SPACE, FIXED_SPACE, NO_UNSEEN_CLASS),
        _log_pairs(space_size),
        replacement=False,
    )


def pool(margins: Floats, members: Integers, space_size: int) -> PoolCount:
    """Closed setting: how many of the unlabelled items are wrong."""
    require_pool(members, space_size)
    assumptions = (UNIFORM_SUBSET, FIXED_SPACE, NO_UNSEEN_CLASS)
    return PoolCount(_errors(margins), len(margins), space_size, assumptions, _log_pairs(space_size))


def _errors(margins: Floats) -> int:
    return int(np.count_nonzero(margins <= 0))


def _log_pairs(size: int) -> float:
    return math.log(size * (size - 1))
