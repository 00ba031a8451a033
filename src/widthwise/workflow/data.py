"""The two files of a job: which reader DATA needs, and labels joined to it by id."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import a_few
from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.items import read_item_blocks, read_items
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.matrix import require_finite, square_matrix, unpack_table
from widthwise.space.metrics import Metric
from widthwise.space.named import NAMED_METRICS

PRECOMPUTED = "precomputed"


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
            return read_distances(path, format)
        return read_items(path, NAMED_METRICS[self.metric].kind, format)

    def read_blocks(self, path: Path, format: str | None) -> Iterator[Any]:
        if self.metric == PRECOMPUTED:
            return read_distance_blocks(path, format)
        return read_item_blocks(path, NAMED_METRICS[self.metric].kind, format)

    def space(self, data: Any) -> DistanceSpace:
        if self.metric != PRECOMPUTED:
            return DistanceSpace.from_items(data, self.metric, metric_params=self.metric_params)
        return DistanceSpace(from_similarities(data)[0] if self.similarity else data)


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


def join_labels(ids: pd.Index, labels: pd.DataFrame) -> pd.DataFrame:
    """A row of `labels` for each id. An item that has none gets a missing label."""
    joined = labels.reindex(ids)
    if joined["label"].isna().all():
        if ids.isin(labels.index).any():
            raise ValueError("No item has a label: each is blank or NA.")
        raise ValueError(
            f"No id in the labels matches an id in the data. The data has {a_few(ids)}; the labels have "
            f"{a_few(labels.index)}."
        )
    return joined
