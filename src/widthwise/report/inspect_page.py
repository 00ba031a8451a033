"""The page of `widthwise inspect --report`."""

from collections.abc import Callable
from typing import Any

from widthwise.report import inspect_text, space_plots
from widthwise.report.inspection import Inspection
from widthwise.report.page import figure, render
from widthwise.report.space_curves import COVER_ITEMS, RANK_ITEMS, CoverCurve, NothingToPlotError
from widthwise.space.distance_space import DistanceSpace


def inspect_page(inspection: Inspection, data_name: str) -> str:
    """The whole report, as HTML."""
    sections = {"distances": _distances, "covers": _covers, "ranks": _ranks}
    return render(
        "inspect.html",
        data_name=data_name,
        inspection=inspection,
        text=inspect_text,
        **{name: _unless_empty(section, inspection.space) for name, section in sections.items()},
    )


def _unless_empty(section: Callable[[DistanceSpace], dict[str, Any]], space: DistanceSpace) -> dict[str, Any]:
    try:
        return section(space)
    except NothingToPlotError as reason:
        return {"left_out": str(reason)}


def _distances(space: DistanceSpace) -> dict[str, Any]:
    return {
        "figure": figure("A histogram of the distances", lambda ax: space_plots.plot_distances(space, ax=ax))
    }


def _covers(space: DistanceSpace) -> dict[str, Any]:
    curve = CoverCurve.of(space, None, COVER_ITEMS)
    drawn = figure(
        "The size of a cover against its radius", lambda ax: space_plots.draw_covers(curve, space, ax), 3.7
    )
    return {"figure": drawn, "curve": curve}


def _ranks(space: DistanceSpace) -> dict[str, Any]:
    drawn = figure("The pseudo-rank against the width", lambda ax: space_plots.plot_pseudo_rank(space, ax=ax))
    return {"figure": drawn, "size": min(len(space), RANK_ITEMS)}
