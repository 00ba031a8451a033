"""What DATA holds, and so which reader it needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import counted
from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.errors import FileFormatError
from widthwise.files.headers import find_table
from widthwise.files.items import read_item_blocks, read_items
from widthwise.files.numerals import is_text
from widthwise.files.source import opened
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import is_numbered
from widthwise.space.matrix import require_finite, square_matrix, unpack_table
from widthwise.space.metrics import Metric
from widthwise.space.named import NAMED_METRICS

PRECOMPUTED = "precomputed"
_ITEMS_ADVICE = "If the file holds items and not distances, name a --metric."


@dataclass(frozen=True)
class DataKind:
    """What DATA holds: distances, similarities, or items for a named metric."""

    metric: str = PRECOMPUTED
    metric_params: dict[str, Any] = field(default_factory=dict)
    similarity: bool = False

    def __post_init__(self) -> None:
        if self.metric == PRECOMPUTED:
            if self.metric_params:
                raise ValueError("--metric-param needs --metric: these distances are already fixed.")
            return
        Metric(self.metric, self.metric_params)
        if self.similarity:
            raise ValueError("--similarity is for a file of similarities, and --metric for a file of items.")

    def read(self, path: Path, format: str | None) -> Any:
        if self.metric == PRECOMPUTED:
            return _read_square(path, format)
        return read_items(path, NAMED_METRICS[self.metric].kind, format)

    def read_blocks(self, path: Path, format: str | None) -> Iterator[Any]:
        if self.metric == PRECOMPUTED:
            return read_distance_blocks(path, format)
        return read_item_blocks(path, NAMED_METRICS[self.metric].kind, format)

    def space(self, data: Any) -> DistanceSpace:
        if self.metric != PRECOMPUTED:
            return DistanceSpace.from_items(data, self.metric, metric_params=self.metric_params)
        return DistanceSpace(from_similarities(data)[0] if self.similarity else data)


def _read_square(path: Path, format: str | None) -> pd.DataFrame:
    try:
        table = read_distances(path, format)
    except FileFormatError as error:
        if "--" in str(error):  # It names an option already.
            raise
        raise FileFormatError(f"{error} {_ITEMS_ADVICE}") from None
    rows, columns = table.shape
    if rows != columns:
        raise ValueError(
            f"{path}: a matrix of distances must be square, with a row and a column for each item; got "
            f"{counted(rows, 'row')} and {counted(columns, 'column')}. {_ITEMS_ADVICE}"
        )
    return table


def is_bare(path: Path, format: str | None, block: pd.DataFrame) -> bool:
    """Whether the reader made up the ids of a distance file's first `block`, for want of any in the file."""
    if not (is_numbered(block.index) and is_numbered(block.columns)):
        return False
    if format == "bare" or not path.is_file():  # A pipe cannot be looked at again.
        return True
    with opened(path, format) as content:
        if isinstance(content, np.ndarray):
            return True
        table = find_table(content, format)
        is_data = len(table.first) == block.shape[1] and not any(map(is_text, table.first))
        return is_data and not table.lacks_corner


def from_similarities(table: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """max(S) - S, and that constant."""
    matrix, ids = square_matrix(*unpack_table(table))
    lowest, highest = require_finite(matrix, ids, ids)
    if (matrix.diagonal() <= lowest).all() and (highest > lowest).all():
        raise ValueError(
            "Every item scores lowest with itself, so these are distances. Leave --similarity out."
        )
    ceiling = float(highest.max())
    return pd.DataFrame(np.subtract(ceiling, matrix, dtype=np.float64), ids, ids, copy=False), ceiling
