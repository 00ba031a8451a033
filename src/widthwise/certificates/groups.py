"""Items that share a subject are not independent, so a certificate counts one of each group."""

from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import counted
from widthwise._types import Integers


def group_codes(groups: Any, size: int) -> Integers:
    """The group of each of `size` items, numbered from 0."""
    names = np.asarray(groups)
    if names.shape != (size,):
        raise ValueError(
            f"groups must name one group for each of {counted(size, 'item')}; got {names.shape}."
        )
    codes: Integers = pd.factorize(names)[0]
    if (codes < 0).any():
        raise ValueError(
            f"Every labelled item needs a group, but it is missing for {counted((codes < 0).sum(), 'item')}."
        )
    return codes


def one_of_each(items: Integers, owners: Integers, random: np.random.Generator) -> Integers:
    """One of `items`, at random, from each group that has any."""
    shuffled = random.permutation(items)
    return np.sort(shuffled[np.unique(owners[shuffled], return_index=True)[1]])
