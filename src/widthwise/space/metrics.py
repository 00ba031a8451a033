"""A metric, named or callable: what its items are, and the distances between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from widthwise._text import quoted
from widthwise._types import Array, Floats
from widthwise.space.items import as_objects
from widthwise.space.matrix import require_finite
from widthwise.space.named import NAMED_METRICS

# Nothing is known of a callable, so it is taken to be slow, and gets small blocks.
CALLABLE_COST = 1 << 10


@dataclass(frozen=True, eq=False)
class Metric:
    """A name from `NAMED_METRICS` or a function of two items, with its keyword parameters."""

    function: str | Callable[..., float]
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if callable(self.function):
            return
        if self.function not in NAMED_METRICS:
            close = get_close_matches(str(self.function).lower(), NAMED_METRICS, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise ValueError(
                f"Unknown metric {self.function!r}.{hint} The names: {', '.join(NAMED_METRICS)}."
            )
        accepted = NAMED_METRICS[self.function].parameters
        if unknown := sorted(set(self.parameters) - set(accepted)):
            raise ValueError(
                f"The metric {self.function!r} has no parameter {unknown[0]!r}; "
                f"it takes {', '.join(accepted) or 'none'}."
            )
        if not self.parameters.get("p", 2) > 0:
            raise ValueError(f"The power p must be above zero; got {self.parameters['p']}.")

    def read(self, X: Any) -> Array:
        """The items of `X`, checked, as an array whose first axis runs over them."""
        return as_objects(X) if callable(self.function) else NAMED_METRICS[self.function].read(X)

    def cost(self, items: Array) -> int:
        """Roughly how many stored distances can be read in the time that one of these is computed."""
        return CALLABLE_COST if callable(self.function) else max(1, NAMED_METRICS[self.function].cost(items))

    def between(self, rows: Array, columns: Array, row_ids: pd.Index, column_ids: pd.Index) -> Floats:
        """d(row, column) for every pair. Each is computed as asked: no symmetry is assumed."""
        if callable(self.function):
            distances = _call_on_pairs(self.function, self.parameters, rows, columns, row_ids, column_ids)
        else:
            distances = NAMED_METRICS[self.function].between(rows, columns, **self.parameters)
        if not np.isfinite(distances.sum()):
            require_finite(distances, row_ids, column_ids)
        return distances


def _call_on_pairs(
    function: Callable[..., float],
    parameters: Mapping[str, Any],
    rows: Array,
    columns: Array,
    row_ids: pd.Index,
    column_ids: pd.Index,
) -> Floats:
    others = list(columns)
    distances: list[float] = []
    try:
        for item in rows:
            for other in others:
                distances.append(float(function(item, other, **parameters)))
    except Exception as error:
        row, column = divmod(len(distances), len(others))
        raise ValueError(
            f"The metric failed on the items {quoted(row_ids[row])} and {quoted(column_ids[column])} "
            f"({quoted(rows[row])} and {quoted(others[column])}): {error!r}"
        ) from error
    return np.array(distances).reshape(len(rows), len(others))
