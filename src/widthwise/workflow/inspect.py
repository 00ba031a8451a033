"""Look at distances before any learning, at a cost that suits their number."""

from typing import Any

import numpy as np

from widthwise.report.inspection import Inspection
from widthwise.report.sampling import affordable_items, some_of
from widthwise.space.training import read_training
from widthwise.workflow.data import PRECOMPUTED, DataKind

TRIANGLE_ITEMS = 3000  # Checking every triangle takes N^3 steps.
COMPUTED_ITEMS = 10_000
EFFORT = 12  # Here the distances are the whole job, and not one figure of a page.


def inspect_data(data: Any, kind: DataKind, full: bool = False) -> Inspection:
    """`data` is as the readers return it. Unless `full`, what would take long is done on a sample."""
    items = len(data)
    if kind.metric != PRECOMPUTED and not full:
        distances = read_training(data, None, kind.metric, kind.metric_params).distances
        data = data.iloc[some_of(np.arange(items), affordable_items(distances, COMPUTED_ITEMS, EFFORT))]
    space = kind.space(data)
    return Inspection(space, items, "all" if full or len(space) <= TRIANGLE_ITEMS else "sample")
