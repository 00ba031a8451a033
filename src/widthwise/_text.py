"""Small pieces of the sentences that users read."""

import math
import re
from collections.abc import Collection
from fractions import Fraction
from itertools import islice
from typing import Any

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def quoted(value: Any) -> str:
    """An id or label as it appears in a message: unambiguous, short, and free of control characters."""
    text = repr(value.item() if getattr(value, "shape", None) == () else value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def printable(text: str) -> str:
    """`text` with the characters that would command a terminal spelt out. Tabs and line feeds stay."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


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
