"""A saved model at work on a file of any length."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted, quoted
from widthwise.files.model import read_model, write_model
from widthwise.report.outcome import Outcome, answer_table
from widthwise.space.blocks import Distances
from widthwise.space.ids import find
from widthwise.space.prototypes import LANDMARKS, ColumnPrototypes, Prototypes, SavedSpacePrototypes
from widthwise.space.training import read_training
from widthwise.workflow.data import PRECOMPUTED, DataKind, is_bare
from widthwise.workflow.seen import Seen, are_row_numbers

_ROUNDING = 1e-3
_CLOSED = "A model fitted with --closed answers only for the items of the file that it was fitted on."


def save_outcome(outcome: Outcome, data: Any, kind: DataKind, path: Path) -> None:
    """Save the model that was fitted on `data`, with what `predict` and `certify` need of the job."""
    labelled = outcome.labelled
    seen = Seen.of(outcome.labels.index[labelled], outcome.to_prototypes(labelled), outcome.groups)
    job = {
        "metric": kind.metric,
        "sure_from": outcome.sure_from,
        "seen": vars(seen),
        "landmarks": _landmarks(data, kind, outcome.prototypes[:LANDMARKS]) if outcome.closed else None,
    }
    write_model(outcome.model, path, job)


def _landmarks(data: Any, kind: DataKind, positions: Any) -> Prototypes:
    """A few prototypes as an open model would keep them, to measure a later file against."""
    if kind.metric != PRECOMPUTED:
        items = read_training(data.iloc[positions], None, kind.metric, kind.metric_params)
        return items.keep(np.arange(len(positions)))
    ceiling = float(data.to_numpy().max()) if kind.similarity else None
    return ColumnPrototypes(data.index[positions], positions, len(data), True, ceiling)


@dataclass(frozen=True)
class SavedModel:
    """A model, and what `save_outcome` adds. One that was saved from Python has no `seen`."""

    model: Any
    kind: DataKind
    prototypes: Prototypes
    landmarks: Prototypes | None
    sure_from: float | None
    seen: Seen | None

    @classmethod
    def read(cls, path: Path) -> Self:
        model, job = read_model(path)
        prototypes = getattr(model, "estimator_", model)._prototypes
        if job:
            seen = Seen(**job["seen"])
            return cls(model, DataKind(job["metric"]), prototypes, job["landmarks"], job["sure_from"], seen)
        if not isinstance(prototypes, SavedSpacePrototypes):
            return cls(model, DataKind(model.metric), prototypes, None, None, None)
        ids, space_ids = prototypes.ids[:LANDMARKS], prototypes.space_ids
        landmarks = ColumnPrototypes(ids, find(ids, space_ids), len(space_ids), True)
        return cls(model, DataKind(), prototypes, landmarks, None, None)

    def predict(self, path: Path, format: str | None) -> Iterator[pd.DataFrame]:
        """The answers for each run of the file's rows."""
        for ids, distances in self.measure(path, format):
            labels, widths = self.model.predict_with_widths(distances)
            yield answer_table(ids, labels, widths, self.sure_from)

    def measure(self, path: Path, format: str | None) -> Iterator[tuple[pd.Index, Distances]]:
        """Each run of the file's rows: their ids, and their distances to the prototypes."""
        for number, block in enumerate(self.kind.read_blocks(path, format)):
            if isinstance(self.prototypes, SavedSpacePrototypes):
                yield block.index, self._look_up(block, self.prototypes)
            elif isinstance(self.prototypes, ColumnPrototypes) and number == 0:
                if is_bare(path, format, block):
                    _require_every_column(block.shape[1], self.prototypes)
                distances = self.prototypes.distances_from(block)
                if self.seen is not None and self.seen.has_moved(block.index, distances):
                    _object_to_moved_items(block, self.prototypes.ceiling)
                yield block.index, distances
            else:
                yield block.index, self.prototypes.distances_from(block)

    def _look_up(self, block: Any, space: SavedSpacePrototypes) -> Distances:
        """A closed model goes by id, so the file's own distances must show that the ids are the space's."""
        assert self.landmarks is not None
        if len(new := block.index[find(block.index, space.space_ids) < 0]):
            raise ValueError(f"{_CLOSED} These are new: {a_few(new)}. For new items, fit without --closed.")
        distances = space.distances_from(block.index)
        kept = distances.select(columns=slice(LANDMARKS)).compute()
        given = self.landmarks.distances_from(block).dense()
        if (differs := ~np.isclose(given, kept, _ROUNDING, _ROUNDING * np.abs(kept).mean())).any():
            row, column = np.argwhere(differs)[0]
            raise ValueError(
                f"{_CLOSED} This file has their ids, but other items: the distance from "
                f"{quoted(block.index[row])} to {quoted(space.ids[column])} is {given[row, column]:g}, and "
                f"was {kept[row, column]:g}. For new items, fit without --closed."
            )
        return distances


def _object_to_moved_items(block: pd.DataFrame, ceiling: float | None) -> None:
    """Rows that are only numbered may be any items, unless a diagonal shows that they are the columns."""
    if not are_row_numbers(block.index):
        warnings.warn(
            "Items with the ids of those that the model was fitted on have other distances in this file. The "
            "model and its certificate hold only for distances that are measured as they were then.",
            stacklevel=2,
        )
    elif min(block.shape) > 2 and np.allclose(block.to_numpy().diagonal(), ceiling or 0, atol=1e-6):
        raise ValueError(
            "This matrix is numbered like the one that the model was fitted on, but has other distances. Its "
            "columns must be the items of that matrix, and not the new items themselves."
        )


def _require_every_column(given: int, prototypes: ColumnPrototypes) -> None:
    """Without ids, a column is known only by its place in the training matrix."""
    if not prototypes.ids.astype(str).equals(pd.Index(prototypes.columns).astype(str)):
        raise ValueError(
            "The file has no ids, but the model was fitted on one that has. Add a header with the ids of the "
            f"columns, which must include the prototypes: {a_few(prototypes.ids)}."
        )
    if given != prototypes.training_size:
        raise ValueError(
            f"The file has no ids, so it needs a column for each of the {prototypes.training_size:,} items "
            f"of the training matrix, labelled or not, in that order; it has {counted(given, 'column')}. "
            f"With a header, the prototypes' columns are enough: {a_few(prototypes.ids)}."
        )
