"""What an inspection found: all that the terminal, the JSON and the page say of it."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from widthwise._text import counted
from widthwise._types import Floats, Integers
from widthwise.report.sampling import PAIR_ITEMS, pair_distances
from widthwise.space.audit import METRIC, Audit, Property, Triangles
from widthwise.space.distance_space import DistanceSpace

QUANTILES = {"least": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "greatest": 1}


@dataclass(frozen=True, eq=False)
class Inspection:
    """`space` holds all of the `items` items, or a random sample of them."""

    space: DistanceSpace
    items: int
    triangles: Triangles

    @property
    def sampled(self) -> bool:
        return len(self.space) < self.items

    @cached_property
    def audit(self) -> Audit:
        """Of all the items: what holds only in a sample is left undecided."""
        audit = self.space.audit(self.triangles)
        if not self.sampled:
            return audit
        findings = {name: getattr(audit, name) for name in METRIC}
        undecided = {name: replace(finding, holds=None) for name, finding in findings.items() if finding}
        return replace(audit, items=self.items, **undecided)

    def describe(self, name: Property) -> str:
        """What was found on one property, as a clause."""
        finding = getattr(self.audit, name)
        if finding.holds is None:
            checked = self.audit.triangle_items if name == "triangle" else len(self.space)
            return f"no fault in a sample of {counted(checked, 'item')}, which cannot confirm it"
        if name == "duplicates" and finding.worst > 1:
            return f"{self.audit.describe(name)}, one of {int(finding.worst):,} such pairs"
        return self.audit.describe(name)

    @property
    def summarised_items(self) -> int:
        return min(len(self.space), PAIR_ITEMS)

    @cached_property
    def summary(self) -> dict[str, dict[str, float]]:
        """The quantiles of the distances of `pairs`, and of those from an item to the `nearest` other."""
        if len(self.space) < 2:
            return {}
        columns = np.arange(len(self.space))
        blocks = self.space.distances.map_rows(_ends, by_row=[columns], title="Finding neighbours")
        nearest, furthest = np.concatenate(list(blocks), axis=1)
        # The extremes are exact, even where the rest are from a sample.
        extremes = {"least": float(nearest.min()), "greatest": float(furthest.max())}
        return {"pairs": _quantiles(pair_distances(self.space)) | extremes, "nearest": _quantiles(nearest)}

    def as_json(self) -> dict[str, Any]:
        audit = self.audit
        findings = {name: getattr(audit, name) for name in METRIC}
        return {
            "items": self.items,
            "inspected_items": len(self.space),
            "diameter": self.space.diameter,
            "is_metric": audit.is_metric,
            "is_pseudo_metric": audit.is_pseudo_metric,
            # JSON has no infinity, which the difference of two huge distances can be.
            "audit": {
                name: {**vars(finding), "worst": min(finding.worst, sys.float_info.max)}
                for name, finding in findings.items()
            },
            "tolerance": audit.tolerance,
            "triangle_items": audit.triangle_items,
            "distances": {"quartile_items": self.summarised_items, **self.summary},
        }


def _quantiles(values: Floats) -> dict[str, float]:
    found = np.quantile(values, list(QUANTILES.values()), method="inverted_cdf")
    return dict(zip(QUANTILES, found.tolist(), strict=True))


def _ends(distances: Floats, own_columns: Integers) -> Floats:
    """Each row's least and greatest distance to another item."""
    others, rows = distances.copy(), np.arange(len(distances))
    others[rows, own_columns] = distances[rows, own_columns - 1]
    return np.stack([others.min(axis=1), others.max(axis=1)])
