"""Join labels, fit, certify, and predict the rest."""

import math
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd

import widthwise
from widthwise.bounds.tails import check_delta
from widthwise.certificates.sure import check_target
from widthwise.learn.certified import CertifiedClassifier
from widthwise.report.outcome import Outcome
from widthwise.space.training import MatrixTraining, MetricLike, Training, read_training
from widthwise.workflow.data import DataKind, from_similarities
from widthwise.workflow.labels import join_labels, require_classes

# By name, so that only the learner in use is imported.
_LEARNERS = {
    "vote": "WidthVoteClassifier",
    "half-space": "HalfSpaceClassifier",
    "max-width": "MaxWidthClassifier",
}


@dataclass(frozen=True)
class FitOptions:
    """The choices of `widthwise fit`. They are checked before any file is read."""

    model: str = "vote"
    max_prototypes: int | None = None
    min_width: float | None = None
    closed: bool = False
    target_error: float | None = None
    delta: float = 0.05
    seed: int | None = None

    def __post_init__(self) -> None:
        check_delta(self.delta)
        if self.target_error is not None:
            check_target(self.target_error)
        if self.max_prototypes is not None and self.model != "vote":
            raise ValueError("--max-prototypes is for --model vote.")
        if self.min_width is not None and self.model == "vote":
            raise ValueError("--min-width is for --model half-space or max-width.")
        if self.min_width is not None and not math.isfinite(self.min_width):
            raise ValueError(f"--min-width must be a finite number; got {self.min_width}.")
        if self.min_width == 0 and self.model == "max-width":
            raise ValueError("--min-width must be above 0 for max-width. Leave it out to have it chosen.")


def fit_and_certify(data: Any, kind: DataKind, labels: pd.DataFrame, options: FitOptions) -> Outcome:
    """`data` and `labels` are as the readers return them."""
    joined = join_labels(data.index, labels)
    require_classes(joined["label"])
    labelled = np.flatnonzero(joined["label"].notna())
    items, metric = _read_items(data, kind, options.closed)
    given = {
        "max_prototypes": options.max_prototypes,
        "min_width": options.min_width,
        "metric_params": None if options.closed else kind.metric_params or None,
    }
    learner = getattr(widthwise, _LEARNERS[options.model])
    model = learner(metric, **{name: value for name, value in given.items() if value is not None})
    sample, y = items.take(labelled), joined["label"].to_numpy()[labelled]
    groups = joined["group"].iloc[labelled] if "group" in joined else None
    # A half-space is certified on its own sample, but groups and sure widths need a hold-out.
    if options.model == "half-space" and groups is None and options.target_error is None:
        model.fit(sample, y)
    else:
        model = CertifiedClassifier(model, random_state=options.seed).fit(sample, y, groups)
    spare = int(labels["label"].notna().sum()) - len(labelled)
    return Outcome(
        options.model, model, items, joined["label"], spare, options.delta, options.target_error, groups
    )


def _read_items(data: Any, kind: DataKind, closed: bool) -> tuple[Training, MetricLike]:
    """Every item, labelled or not, and the `metric` that a learner takes them under."""
    if closed:
        space = kind.space(data)
        return read_training(space.index, None, space, None), space
    if not kind.similarity:
        return read_training(data, None, kind.metric, kind.metric_params), kind.metric
    distances, ceiling = from_similarities(data)
    items = cast(MatrixTraining, read_training(distances, None, kind.metric, None))
    return replace(items, ceiling=ceiling), kind.metric
