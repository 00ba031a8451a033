"""Small pieces of the sentences that users read."""

import math
from collections.abc import Collection
from fractions import Fraction
from itertools import islice

import numpy as np


def quoted(value: object) -> str:
    """An id or label as it appears in a message: unambiguous, short, and free of control characters."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def a_few(values: Collection[object], most: int = 5) -> str:
    """The first few values, and how many more there are."""
    shown = ", ".join(quoted(value) for value in islice(values, most))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 item', '1,200 items'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent_at_most(fraction: float) -> str:
    """A bound as a percentage, rounded up so that the printed claim is still true.

    >>> percent_at_most(0.06101), percent_at_most(0.02), percent_at_most(0.000301)
    ('6.2%', '2%', '0.031%')
    """
    percent = Fraction(str(float(fraction))) * 100
    decimals = max(1, 1 - math.floor(math.log10(percent))) if percent else 0
    return f"{math.ceil(percent * 10**decimals) / 10**decimals:g}%"
