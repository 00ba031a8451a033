"""The random split behind a hold-out certificate."""

import math
from typing import Any, NamedTuple

import numpy as np

from widthwise._text import counted
from widthwise._types import Integers
from widthwise.certificates.counts import ErrorCount
from widthwise.certificates.groups import group_codes, one_of_each


class Split(NamedTuple):
    """Positions in the sample. With groups, `held` has one item of each held-out group."""

    fitted: Integers
    held: Integers


def split_sample(size: int, groups: Any, holdout: float, seed: int) -> Split:
    """Hold out a share of the groups, or of the items if there are none. Labels play no part."""
    owners = np.arange(size) if groups is None else group_codes(groups, size)
    count = int(owners.max()) + 1
    held_count = min(math.ceil(round(holdout * count, 9)), count - 1)
    if groups is not None and ErrorCount("holdout", 0, held_count, "", ()).too_few(0.05):
        raise ValueError(
            f"There are too few groups: of {counted(count, 'group')}, {held_count} would be held out, and "
            "even with no error the bound would be 50% or more. Items of one group are not independent, so "
            "each group counts once. At least 5 must be held out."
        )
    # A stream of its own: data made or shuffled with the same seed must not line up with the split.
    random = np.random.default_rng([seed, *b"hold-out"])
    is_held = (random.permutation(count) < held_count)[owners]
    return Split(np.flatnonzero(~is_held), one_of_each(np.flatnonzero(is_held), owners, random))
