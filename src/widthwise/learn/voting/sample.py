"""The training sample, as the vote uses it."""

from dataclasses import dataclass

import numpy as np

from widthwise._types import Floats, Integers, Mask
from widthwise.learn.voting.ridge import Items
from widthwise.space.blocks import Distances


@dataclass(frozen=True)
class Sample:
    """`distances` go from each item to each candidate, and `own_columns` says which candidate an item is.

    Every `items` and `prototypes` here is an array of positions in the sample.
    """

    distances: Distances
    own_columns: Integers
    labels: Integers
    class_weights: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def between(self, items: Integers, prototypes: Integers) -> Distances:
        return self.distances.select(items, self.own_columns[prototypes])

    def is_class(self, items: Integers) -> Mask:
        is_class: Mask = self.labels[items, None] == np.arange(len(self.class_weights))
        return is_class

    def for_regression(self, items: Integers, votes: Floats, targets: Floats | None = None) -> Items:
        """The targets default to 1 for an item's class and 0 for the others."""
        labels, is_class = self.labels[items], self.is_class(items)
        importance = self.class_weights[labels]
        emphasis = importance * np.bincount(self.labels)[labels] / np.bincount(labels)[labels]
        targets = is_class.astype(np.float64) if targets is None else targets
        return Items(votes, targets, is_class, importance, emphasis / emphasis.mean())

    def distinct(self, items: Integers) -> Integers:
        """Positions in `items`, without those that repeat an item of a closed space."""
        return np.sort(np.unique(self.own_columns[items], return_index=True)[1])

    def some(self, items: Integers, count: int, random: np.random.Generator) -> Integers:
        """At most `count` positions in `items`, at random, but with a quarter shared among the classes."""
        if count >= len(items):
            return np.arange(len(items))
        order = random.permutation(len(items))
        labels = self.labels[items[order]]
        sizes = np.bincount(labels)
        turns = np.empty(len(items), dtype=np.intp)
        turns[np.argsort(labels, kind="stable")] = np.arange(len(items)) - np.repeat(
            sizes.cumsum() - sizes, sizes
        )
        quota = max(1, count // (4 * len(sizes)))
        return np.sort(order[np.argsort(turns >= quota, kind="stable")[:count]])
