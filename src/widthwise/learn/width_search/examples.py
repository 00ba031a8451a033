"""A sample as the search sees it."""

from typing import NamedTuple, Self

import numpy as np

from widthwise._types import Integers


class Examples(NamedTuple):
    """The distinct pairs of item and label, sorted by label, each weighing as many as were drawn."""

    items: Integers
    labels: Integers
    weights: Integers

    @classmethod
    def of(cls, members: Integers, labels: Integers) -> Self:
        span = int(members.max()) + 1
        pairs, weights = np.unique(labels.astype(np.int64) * span + members, return_counts=True)
        return cls(pairs % span, pairs // span, weights)

    @property
    def class_count(self) -> int:
        return int(self.labels[-1]) + 1

    @property
    def class_runs(self) -> list[slice]:
        """Where the examples of each class lie."""
        starts = np.searchsorted(self.labels, np.arange(self.class_count + 1)).tolist()
        return list(map(slice, starts[:-1], starts[1:]))
