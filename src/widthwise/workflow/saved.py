"""A saved model at work: predicting for a file of any length, and certifying on fresh labelled items."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted
from widthwise._types import Array, Floats, Mask
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.holdout import certify, certify_groups
from widthwise.files.model import read_model, write_model
from widthwise.learn.base import Learner
from widthwise.report.outcome import Outcome, answer_table
from widthwise.space.blocks import Distances
from widthwise.space.ids import require_unique
from widthwise.space.prototypes import SavedSpacePrototypes
from widthwise.workflow.data import PRECOMPUTED, DataKind, join_labels

SIGNATURE_PROTOTYPES = 4


def save_outcome(outcome: Outcome, kind: DataKind, path: Path) -> None:
    """Save the model, with what lets `predict` mark sure answers and `certify` know an item seen before."""
    job = {
        "metric": kind.metric,
        "sure_from": outcome.sure_from,
        "seen_ids": _digests(outcome.labels.index[outcome.labelled]),
        "seen_signatures": _signatures(outcome.to_prototypes(outcome.labelled)),
    }
    write_model(outcome.model, path, job)


@dataclass(frozen=True)
class SavedModel:
    """`job` is what `save_outcome` adds. It is empty for a model that was saved from Python."""

    model: Any
    job: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(*read_model(path))

    def predict(self, path: Path, format: str | None) -> Iterator[pd.DataFrame]:
        """The answers for each run of the file's rows."""
        for block in self._read_blocks(path, format):
            labels, widths = self.model.predict_with_widths(self._to_prototypes(block))
            yield answer_table(block.index, labels, widths, self.job.get("sure_from"))

    def certify(
        self, path: Path, format: str | None, labels: pd.DataFrame, delta: float
    ) -> tuple[Certificate, int]:
        """The certificate from the file's labelled items, and how many were left out as seen before."""
        answers = pd.concat(self._answer_and_recognise(block) for block in self._read_blocks(path, format))
        require_unique(answers.index, "those of the data")
        table = answers.join(join_labels(answers.index, labels)).dropna(subset="label")
        fresh = table[~table["seen"]]
        if not self.job and table["seen"].any():
            raise ValueError(
                f"The data holds the model's own prototypes ({a_few(table.index[table['seen']])}), so it "
                "holds items that the model was fitted on. A certificate needs fresh ones."
            )
        if fresh.empty:
            raise ValueError(
                f"All {counted(len(table), 'labelled item')} had a part in making this model. A certificate "
                "needs fresh ones."
            )
        classes = self.model.classes_.astype(str)
        if not fresh["label"].isin(classes).any():
            raise ValueError(
                f"None of the labels ({a_few(fresh['label'].unique())}) is a class of the model "
                f"({a_few(classes)})."
            )
        truth, predicted = fresh["label"].to_numpy(), fresh["predicted"].to_numpy()
        if "group" in fresh:
            return certify_groups(truth != predicted, fresh["group"], delta), len(table) - len(fresh)
        return certify(truth, predicted, delta), len(table) - len(fresh)

    @property
    def _learner(self) -> Learner:
        learner: Learner = getattr(self.model, "estimator_", self.model)
        return learner

    def _read_blocks(self, path: Path, format: str | None) -> Iterator[Any]:
        metric = self.job.get("metric", self._learner.metric)
        return DataKind(metric if isinstance(metric, str) else PRECOMPUTED).read_blocks(path, format)

    def _to_prototypes(self, block: Any) -> Distances:
        prototypes = self._learner._prototypes
        return prototypes.distances_from(
            block.index if isinstance(prototypes, SavedSpacePrototypes) else block
        )

    def _answer_and_recognise(self, block: Any) -> pd.DataFrame:
        distances = self._to_prototypes(block)
        predicted = self.model.predict(distances).astype(str)
        return pd.DataFrame(
            {"predicted": predicted, "seen": self._is_seen(block.index, distances)}, block.index
        )

    def _is_seen(self, ids: pd.Index, distances: Distances) -> Mask:
        """Ids alone would not do: two files often number their rows alike."""
        closed = isinstance(self._learner._prototypes, SavedSpacePrototypes)
        if not self.job:
            own = pd.Index(self.model.prototype_ids_.astype(str)).get_indexer(ids)
            seen: Mask = (own >= 0) & (not closed)
            rows = distances.select(np.flatnonzero(seen)).compute() if seen.any() else np.empty((0, 1))
            seen[seen] = rows[np.arange(len(rows)), own[seen]] == rows.min(axis=1)
            return seen
        earlier = pd.Index(self.job["seen_ids"]).get_indexer(_digests(ids))
        seen = earlier >= 0
        if not closed:
            seen &= np.isclose(_signatures(distances), self.job["seen_signatures"][earlier], 1e-3, 0).all(
                axis=1
            )
        return seen


def _digests(ids: pd.Index) -> Array:
    digests: Array = pd.util.hash_array(ids.to_numpy(dtype=object))
    return digests


def _signatures(to_prototypes: Distances) -> Floats:
    return to_prototypes.select(columns=slice(SIGNATURE_PROTOTYPES)).dense().astype(np.float32)
