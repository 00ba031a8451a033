"""What a fit found: all that the terminal, the JSON and the page say of it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from widthwise._types import Integers
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.sure import SureWidth
from widthwise.learn.certified import CertifiedClassifier
from widthwise.report.sampling import FEWEST_ITEMS, affordable_pairs, some_of
from widthwise.space.blocks import Distances
from widthwise.space.training import SpaceTraining, Training

_MOST_PREDICTIONS = 20_000


@dataclass(frozen=True, eq=False)
class Outcome:
    """`model` was fitted on those of `items` that have a label. `labels` has a row, by id, for every item."""

    name: str
    model: Any
    items: Training
    labels: pd.Series
    spare_labels: int
    delta: float
    target_error: float | None
    groups: pd.Series | None = None  # Of the labelled items.

    @property
    def closed(self) -> bool:
        return isinstance(self.items, SpaceTraining)

    @property
    def has_holdout(self) -> bool:
        return isinstance(self.model, CertifiedClassifier)

    @cached_property
    def labelled(self) -> Integers:
        return np.flatnonzero(self.labels.notna())

    @cached_property
    def unlabelled(self) -> Integers:
        return np.flatnonzero(self.labels.isna())

    @property
    def prototypes(self) -> Integers:
        """Positions among all the items."""
        own: Integers = self.model.prototypes_
        return own if self.closed else self.labelled[own]

    @cached_property
    def certificate(self) -> Certificate:
        """The main one. The setting alone decides which that is."""
        method = "pool" if self.closed and len(self.unlabelled) else None
        certificate: Certificate = self.model.certificate(method, self.delta)
        return certificate

    @cached_property
    def other_certificates(self) -> list[Certificate]:
        others = (method for method in self.model.certificate_methods_ if method != self.certificate.method)
        return [self.model.certificate(method, self.delta) for method in others]

    @cached_property
    def sure(self) -> SureWidth | None:
        return None if self.target_error is None else self.model.sure_width(self.target_error, self.delta)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """For the items without a label."""
        return self.answers(self.unlabelled)

    def some_predictions(self) -> pd.DataFrame:
        """`predictions` if they are at hand or cheap; else those of a sample, or none if that is dear too."""
        most = min(affordable_pairs(self.items.distances) // len(self.prototypes), _MOST_PREDICTIONS)
        if "predictions" in vars(self) or len(self.unlabelled) <= most:
            return self.predictions
        return self.answers(some_of(self.unlabelled, most if most >= FEWEST_ITEMS else 0))

    @cached_property
    def scored(self) -> pd.DataFrame:
        """Answers beside the `truth`: for the held-out items, or without a hold-out for the whole sample."""
        positions = self.labelled[self.model.holdout_positions_] if self.has_holdout else self.labelled
        return self.answers(positions).assign(truth=self.labels.to_numpy()[positions])

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class's `labelled` and `scored` items, its `errors`, and with a hold-out its `bound`."""
        wrong = (self.scored["label"] != self.scored["truth"]).groupby(self.scored["truth"])
        counts = {"labelled": self.labels.value_counts(), "scored": wrong.size(), "errors": wrong.sum()}
        table = pd.DataFrame(
            {name: each.reindex(self.model.classes_, fill_value=0) for name, each in counts.items()}
        )
        if self.has_holdout:
            table["bound"] = [each.bound for each in self.model.class_certificates(self.delta).values()]
        return table

    @property
    def baseline(self) -> tuple[Any, float]:
        """The commonest class where the model was fitted, and the share of the scored items not of it."""
        fitted = self.labelled[self.model.fit_positions_] if self.has_holdout else self.labelled
        commonest = self.labels.iloc[fitted].mode().iloc[0]
        return commonest, float((self.scored["truth"] != commonest).mean())

    def to_prototypes(self, positions: Integers) -> Distances:
        return self.items.distances.select(positions, self.prototypes)

    def answers(self, positions: Integers) -> pd.DataFrame:
        ids = self.labels.index[positions]
        if not len(ids):
            return answer_table(ids, [], [], self.sure_from)
        labels, widths = self.model.predict_with_widths(self.to_prototypes(positions))
        return answer_table(ids, labels, widths, self.sure_from)

    @property
    def sure_from(self) -> float | None:
        """The least width that is marked sure: infinite if none is, and None if there is no target."""
        return None if self.target_error is None else self.sure.width if self.sure else np.inf

    def as_json(self) -> dict[str, Any]:
        found = {
            "model": self.name,
            "setting": "closed" if self.closed else "open",
            "items": len(self.labels),
            "labelled": len(self.labelled),
            "classes": self.model.classes_.tolist(),
            "prototypes": self.model.prototype_ids_.tolist(),
            "certificate": asdict(self.certificate),
            "other_certificates": [asdict(each) for each in self.other_certificates],
            "by_class": self.by_class.to_dict("index"),
            "baseline_error": self.baseline[1],
            "seed": self.model.seed_ if self.has_holdout else None,
        }
        if self.target_error is not None:
            found["sure"] = self.sure and {
                **self.sure._asdict(),
                "certificate": asdict(self.sure.certificate),
            }
        return found


def answer_table(ids: pd.Index, labels: Any, widths: Any, sure_from: float | None) -> pd.DataFrame:
    """`label` and `width` by id, and `sure` if a target was set."""
    table = pd.DataFrame({"label": labels, "width": widths}, index=ids)
    return table if sure_from is None else table.assign(sure=table["width"] >= sure_from)
