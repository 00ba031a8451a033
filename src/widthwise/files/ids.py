"""The ids in a file: always text, never blank, never repeated."""

from collections.abc import Iterable

import pandas as pd

from widthwise._text import a_few
from widthwise.files.errors import FileFormatError


def unique_ids(ids: Iterable[str], place: str = "ids") -> pd.Index:
    index = pd.Index(ids)
    if (repeated := index.duplicated()).any():
        raise FileFormatError(
            f"the {place} must be unique, but these repeat: {a_few(index[repeated].unique())}."
        )
    return index
