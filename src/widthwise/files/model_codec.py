"""A fitted model as JSON and plain arrays, and back. Nothing but the types in `_RECORDS` is ever built."""

import math
from dataclasses import dataclass, field, fields
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from widthwise._types import Array
from widthwise.learn.base import Certifiable
from widthwise.space.distance_space import DistanceSpace

# The keys, and the names of these types' fields, are the file format: a change needs a new version.
# A type is imported only when a file holds one, since some bring Numba with them.
_RECORDS = {
    "certified": "widthwise.learn.certified:CertifiedClassifier",
    "half-space": "widthwise.learn.half_space:HalfSpaceClassifier",
    "nearer-of-two": "widthwise.learn.half_space:NearerOfTwo",
    "max-width": "widthwise.learn.max_width:MaxWidthClassifier",
    "nearest-kept": "widthwise.learn.max_width:NearestKept",
    "width-vote": "widthwise.learn.vote:WidthVoteClassifier",
    "vote": "widthwise.learn.voting.rule:Vote",
    "ruler": "widthwise.learn.voting.voters:Ruler",
    "voters": "widthwise.learn.voting.voters:Voters",
    "metric": "widthwise.space.metrics:Metric",
    "column-prototypes": "widthwise.space.prototypes:ColumnPrototypes",
    "item-prototypes": "widthwise.space.prototypes:ItemPrototypes",
    "space-prototypes": "widthwise.space.prototypes:SavedSpacePrototypes",
    "error-count": "widthwise.certificates.counts:ErrorCount",
    "pool-count": "widthwise.certificates.counts:PoolCount",
    "cells": "widthwise.certificates.cells:Cells",
    "covering-width": "widthwise.certificates.covering_width:CoveringWidth",
    "half-space-width": "widthwise.certificates.half_space_width:HalfSpaceWidth",
    "sure-evidence": "widthwise.certificates.sure:SureEvidence",
}
_NAMES = {home: name for name, home in _RECORDS.items()}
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
    """Turns a value into JSON, and puts its arrays aside. Of `metrics`, a function is left out."""

    metrics: list[Any]
    arrays: list[Array] = field(default_factory=list)

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, str):
            return value
        if type(value) is float:
            return value if math.isfinite(value) else {"float": str(value)}
        if isinstance(value, list):
            return [self.encode(each) for each in value]
        kind, content = self._describe(value)
        return {kind: content}

    def _describe(self, value: Any) -> tuple[str, Any]:
        if isinstance(value, DistanceSpace | AbsentSpace):
            return "space", None
        if any(value is metric for metric in self.metrics):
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
        if isinstance(value, np.random.RandomState):
            return "random-state", self.encode(value.get_state(legacy=False))
        if isinstance(value, dict):
            return "dict", [self.encode(list(pair)) for pair in value.items()]
        if type(value) in _COLLECTIONS.values():
            return type(value).__name__, self.encode(list(value))
        if kind := _NAMES.get(f"{type(value).__module__}:{type(value).__qualname__}"):
            return kind, {name: self.encode(part) for name, part in _parts(value).items()}
        raise TypeError(
            f"A model file holds only data, and cannot hold a {type(value).__name__}. Items, ids, labels and "
            "parameters must be text, numbers, bytes, arrays, or lists, tuples, sets and dicts of them."
        )


def _parts(record: Any) -> dict[str, Any]:
    if isinstance(record, Certifiable):
        return record._state_without_sample() if record.__sklearn_is_fitted__() else dict(vars(record))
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
            case "float":
                return float(content)
            case "random-state":
                return _random_state(self.decode(content))
            case "dict":
                return dict(self.decode(content))
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](self.decode(content))
        parts = {name: self.decode(part) for name, part in content.items()}
        return _build(resolve_name(_RECORDS[kind]), parts)


def _random_state(state: dict[str, Any]) -> np.random.RandomState:
    kinds = (np.random.MT19937, np.random.PCG64, np.random.PCG64DXSM, np.random.Philox, np.random.SFC64)
    random = np.random.RandomState({kind.__name__: kind for kind in kinds}[state["bit_generator"]]())
    random.set_state(state)
    return random


def _build(record: type, parts: dict[str, Any]) -> Any:
    if not issubclass(record, Certifiable):
        return record(**parts)
    estimator: Any = record(**{name: parts[name] for name in record._get_param_names()})
    vars(estimator).update(parts)
    return estimator
