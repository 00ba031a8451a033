"""A labelling of a whole space and a sample of it, checked and turned into class codes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted
from widthwise._types import Array, Integers
from widthwise.space.distance_space import DistanceSpace
from widthwise.space.ids import in_order_of
from widthwise.space.training import read_training


class LabelledSample(NamedTuple):
    """A class code for every item of a space, and the positions and codes of a sample."""

    labelling: Integers
    members: Integers
    labels: Integers
    class_count: int


def read_labelling(space: DistanceSpace, labelling: Any) -> Array:
    """One label for each item, in the order of the space. A pandas Series or a mapping is matched by id."""
    if not isinstance(space, DistanceSpace):
        raise TypeError(f"Expected a DistanceSpace; got {type(space).__name__}. Pass DistanceSpace(matrix).")
    if isinstance(labelling, Mapping):
        labelling = pd.Series([labelling.get(item) for item in space.index], space.index)
    ordered = in_order_of(space.index, labelling, "labelling")
    return _one_label_each(ordered, len(space), "The labelling", "of the space")


def read_labelled_sample(space: DistanceSpace, labelling: Any, ids: Any, y: Any) -> LabelledSample:
    """The classes are those of the labelling and of `y` together. Ids may repeat."""
    given = read_labelling(space, labelling)
    sample = read_training(ids, y, space, None)
    if not len(sample):
        raise ValueError("The sample holds no ids.")
    truth = _one_label_each(in_order_of(sample.label_ids, y, "y"), len(sample), "y", "of the sample")
    if isinstance(given[0], str) != isinstance(truth[0], str):
        raise ValueError(
            f"Text never equals a number: the labelling holds {a_few(pd.unique(given))}, "
            f"but y holds {a_few(pd.unique(truth))}."
        )
    codes, classes = pd.factorize(np.concatenate([given, truth]))
    return LabelledSample(codes[: len(space)], sample.own_columns, codes[len(space) :], len(classes))


def _one_label_each(values: Any, items: int, name: str, whose: str) -> Array:
    labels: Array = np.asarray(values)
    if labels.shape not in ((items,), (items, 1)):
        raise ValueError(
            f"{name} must hold one label for each of the {counted(items, 'item')} {whose}; got an array of "
            f"shape {labels.shape}."
        )
    if (missing := pd.isna(labels)).any():
        raise ValueError(
            f"{name} has no label (NaN or None) for {counted(missing.sum(), 'item')}, the first at position "
            f"{missing.argmax()}."
        )
    return labels.ravel()
