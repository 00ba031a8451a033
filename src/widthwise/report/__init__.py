"""Results as people read them: sentences, plots and the HTML pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from widthwise.report.fit_plots import plot_bounds as plot_bounds
    from widthwise.report.fit_plots import plot_class_errors as plot_class_errors
    from widthwise.report.fit_plots import plot_error_by_share as plot_error_by_share
    from widthwise.report.fit_plots import plot_map as plot_map
    from widthwise.report.fit_plots import plot_margins as plot_margins
    from widthwise.report.space_plots import plot_covering_numbers as plot_covering_numbers
    from widthwise.report.space_plots import plot_distances as plot_distances
    from widthwise.report.space_plots import plot_pseudo_rank as plot_pseudo_rank

# Names load on first use, so that a fit without a report does not import Matplotlib.
_HOMES = {
    "plot_bounds": "fit_plots",
    "plot_class_errors": "fit_plots",
    "plot_covering_numbers": "space_plots",
    "plot_distances": "space_plots",
    "plot_error_by_share": "fit_plots",
    "plot_map": "fit_plots",
    "plot_margins": "fit_plots",
    "plot_pseudo_rank": "space_plots",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(_HOMES)
