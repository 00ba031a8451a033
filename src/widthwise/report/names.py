"""Users' ids and labels where they stand alone, without quotes: in a list, a table or a legend."""

from collections.abc import Callable


def spelt_out(value: object, can_show: Callable[[str], bool] = str.isprintable) -> str:
    r"""`value` on one line, with an escape for each character that cannot be shown.

    >>> print(spelt_out("a\nb\u202e"))
    a\nb\u202e
    """
    return "".join(each if can_show(each) else ascii(each)[1:-1] for each in str(value))


def shortened(text: str, most: int) -> str:
    """`text` in `most` characters. Its middle goes, since long names tend to differ at their ends.

    >>> shortened("Lactobacillus crispatus", 12)
    'Lact…ispatus'
    """
    head = most // 3
    return text if len(text) <= most else f"{text[:head]}…{text[head + 1 - most :]}"
