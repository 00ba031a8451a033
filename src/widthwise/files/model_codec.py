"""A fitted model as JSON and plain arrays, and back. Nothing but the types in `_RECORDS` is ever built."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from widthwise._types import Array
from widthwise.certificates.cells import Cells
from widthwise.certificates.counts import ErrorCount, PoolCount
from widthwise.certificates.covering_width import CoveringWidth
from widthwise.certificates.half_space_width import HalfSpaceWidth
from widthwise.certificates.sure import SureEvidence
from widthwise.learn.base import Certifiable
from widthwise.learn.certified import CertifiedClassifier
from widthwise.learn.half_space import HalfSpaceClassifier, NearerOfTwo
from widthwise.learn.max_width import MaxWidthClassifier, NearestKept
from widthwise.learn.vote import WidthVoteClassifier
from widthwise.learn.voting.rule import Vote
from widthwise.learn.voting.voters import Ruler, Voters
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.metrics import Metric
from widthwise.space.prototypes import ColumnPrototypes, ItemPrototypes, SavedSpacePrototypes

# The keys, and the names of these types' fields, are the file format: a change needs a new version.
_RECORDS: dict[str, type] = {
    "certified": CertifiedClassifier,
    "half-space": HalfSpaceClassifier,
    "nearer-of-two": NearerOfTwo,
    "max-width": MaxWidthClassifier,
    "nearest-kept": NearestKept,
    "width-vote": WidthVoteClassifier,
    "vote": Vote,
    "ruler": Ruler,
    "voters": Voters,
    "metric": Metric,
    "column-prototypes": ColumnPrototypes,
    "item-prototypes": ItemPrototypes,
    "space-prototypes": SavedSpacePrototypes,
    "error-count": ErrorCount,
    "pool-count": PoolCount,
    "cells": Cells,
    "covering-width": CoveringWidth,
    "half-space-width": HalfSpaceWidth,
    "sure-evidence": SureEvidence,
}
_NAMES = {record: name for name, record in _RECORDS.items()}
_COLLECTIONS = {collection.__name__: collection for collection in (tuple, set, frozenset)}


class MetricNeededError(ValueError):
    """A function is code, so a model file never holds one."""


@dataclass(frozen=True)
class AbsentSpace:
    """The `metric` of a loaded closed model. The model predicts without its space, but cannot be refitted."""

    def __repr__(self) -> str:
        return "<a DistanceSpace that was not saved>"


@dataclass
class Encoder:
    """Turns a value into JSON, and puts its arrays aside."""

    metric: Any
    arrays: list[Array] = field(default_factory=list)

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, list):
            return [self.encode(each) for each in value]
        kind, content = self._describe(value)
        return {kind: content}

    def _describe(self, value: Any) -> tuple[str, Any]:
        if isinstance(value, DistanceSpace | AbsentSpace):
            return "space", None
        if value is self.metric:
            return "function", getattr(value, "__name__", type(value).__name__)
        if isinstance(value, pd.Index):
            return "index", self.encode(value.to_numpy())
        if isinstance(value, np.ndarray) and value.dtype.hasobject:
            return "objects", [value.shape, [self.encode(each) for each in value.flat]]
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return "array", len(self.arrays) - 1
        if isinstance(value, bytes):
            return "bytes", value.hex()
        if isinstance(value, dict):
            return "dict", [self.encode(list(pair)) for pair in value.items()]
        if type(value) in _COLLECTIONS.values():
            return type(value).__name__, self.encode(list(value))
        if type(value) in _NAMES:
            return _NAMES[type(value)], {name: self.encode(part) for name, part in _parts(value).items()}
        raise TypeError(
            f"A model file holds only data, and cannot hold a {type(value).__name__}. Items, ids, labels and "
            "parameters must be text, numbers, bytes, arrays, or lists, tuples, sets and dicts of them."
        )


def _parts(record: Any) -> dict[str, Any]:
    if isinstance(record, Certifiable):
        return record._state_without_sample() if record.__sklearn_is_fitted__() else vars(record)
    return {each.name: getattr(record, each.name) for each in fields(record)}


@dataclass
class Decoder:
    """The inverse of `Encoder`. `metric` stands in for the function or space that was left out."""

    metric: Any
    arrays: list[Array]

    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode(each) for each in node]
        if not isinstance(node, dict):
            return node
        [(kind, content)] = node.items()
        match kind:
            case "space":
                return self.metric if isinstance(self.metric, DistanceSpace) else AbsentSpace()
            case "function" if callable(self.metric):
                return self.metric
            case "function":
                raise MetricNeededError(
                    f"This model's metric was the function {content!r}, which a model file does not hold. "
                    "Pass it again, in Python: widthwise.load(path, metric=function)."
                )
            case "index":
                return pd.Index(self.decode(content), tupleize_cols=False)
            case "objects":
                return np.fromiter(self.decode(content[1]), dtype=object).reshape(content[0])
            case "array":
                return self.arrays[content]
            case "bytes":
                return bytes.fromhex(content)
            case "dict":
                return dict(self.decode(content))
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](self.decode(content))
        return _build(_RECORDS[kind], {name: self.decode(part) for name, part in content.items()})


def _build(record: type, parts: dict[str, Any]) -> Any:
    if not issubclass(record, Certifiable):
        return record(**parts)
    estimator: Any = record(**{name: parts[name] for name in record._get_param_names()})
    vars(estimator).update(parts)
    return estimator
