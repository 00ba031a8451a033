"""A cover as `widthwise cover` prints it. `ids` are those of the whole space."""

from typing import Any

import pandas as pd

from widthwise.geometry import Cover
from widthwise.report.names import spelt_out


def describe_cover(found: Cover, ids: pd.Index) -> str:
    """The result, and then the id of each centre on a line of its own."""
    proof = "yes" if found.optimal else "not proven"
    heading = f"{found}\nSize: {len(found):,}. Lower bound: {found.lower_bound:,}. Optimal: {proof}. Centres:"
    return "\n".join([heading, *map(spelt_out, ids[found.centres])])


def cover_as_json(found: Cover, ids: pd.Index) -> dict[str, Any]:
    return {
        "items": len(ids),
        "radius": found.radius,
        "method": found.method,
        "size": len(found),
        "lower_bound": int(found.lower_bound),
        "optimal": bool(found.optimal),
        "centres": ids[found.centres].tolist(),
    }
