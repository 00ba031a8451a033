"""Plots of a `DistanceSpace`. Each draws on `ax`, or on a new figure, and returns the axes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from widthwise._types import Floats
from widthwise.report import style
from widthwise.report.sampling import PAIR_ITEMS, pair_distances
from widthwise.report.space_curves import COVER_ITEMS, RANK_ITEMS, CoverCurve, RankAndBound, require_drawable
from widthwise.space.distance_space import DistanceSpace

BINS = 50
MOST_STEPS = 20 * BINS
_DENSITY_BOUNDS = {
    "vizing": ("Vizing's bound", style.PALETTE[1], "--"),
    "marcu": ("Marcu's bound", style.PALETTE[5], "-."),
    "arnautov": ("Arnautov's bound", style.PALETTE[8], ":"),
    "c4_free": ("4-cycle-free bound", style.PALETTE[2], "--"),
}


def plot_distances(space: DistanceSpace, *, ax: Axes | None = None) -> Axes:
    """A histogram of the distances between distinct items, among 2,000 of them at most."""
    require_drawable(space)
    ax = style.prepared(ax, _titled("Distance", min(len(space), PAIR_ITEMS), space), "Share of pairs")
    distances = pair_distances(space)
    counts, edges = np.histogram(distances, _bin_edges(distances))
    ax.stairs(counts / len(distances), edges, fill=True, color=style.MEASURED)
    style.as_percent(ax.yaxis)
    return ax


def plot_covering_numbers(
    space: DistanceSpace,
    radii: Iterable[float] | None = None,
    *,
    max_items: int = COVER_ITEMS,
    ax: Axes | None = None,
) -> Axes:
    """The size of a cover at each radius, the proven lower bound, and the density bounds that apply.

    A space of more than `max_items` is sampled, and the plot is then of that sample alone.
    """
    return draw_covers(CoverCurve.of(space, radii, max_items), space, ax)


def plot_pseudo_rank(space: DistanceSpace, *, max_items: int = RANK_ITEMS, ax: Axes | None = None) -> Axes:
    """The pseudo-rank against the width, beside Theorem 6's bound: the half-space paper's Figure 4.1.

    A space of more than `max_items` is sampled, and the plot is then of that sample alone.
    """
    curve = RankAndBound.of(space, max_items)
    ax = style.prepared(ax, _titled("Width", curve.items, space), "Distinct splits")
    [bound] = ax.step(curve.widths, curve.bounds, "--", where="post", color=style.PALETTE[1])
    [rank] = ax.step(curve.widths, curve.ranks, where="post", color=style.MEASURED)
    style.log_counts(ax, curve.bounds.max())
    style.add_legend(ax, [(rank, "pseudo-rank"), (bound, "Theorem 6's bound")])
    return ax


def draw_covers(curve: CoverCurve, space: DistanceSpace, ax: Axes | None) -> Axes:
    ax = style.prepared(ax, _titled("Radius", curve.items, space), "Centres")
    radii, sizes, lower_bounds = curve.numbers.radii, curve.numbers.sizes, curve.numbers.lower_bounds
    look: dict[str, Any] = {"color": style.MEASURED, "markersize": 4, "zorder": 3}
    ax.fill_between(radii, lower_bounds, sizes, color=style.MEASURED, alpha=0.2, linewidth=0)
    entries = [
        (ax.plot(radii, sizes, "o-", **look)[0], "cover found"),
        (ax.plot(radii, lower_bounds, "^-", linewidth=0.7, fillstyle="none", **look)[0], "lower bound"),
    ]
    for field, (text, colour, dashes) in _DENSITY_BOUNDS.items():
        bounds = np.array([getattr(curve.densities.get(radius), field, None) for radius in radii], np.float64)
        if not np.isnan(bounds).all():
            [line] = ax.plot(radii, bounds, marker=".", markersize=4, linestyle=dashes, color=colour)
            entries.append((line, text))
    if 0 < 30 * radii[0] < radii[-1]:
        ax.set_xscale("log")
        ax.xaxis.set(major_formatter="{x:g}", minor_formatter="")
    style.log_counts(ax, curve.items + 1)
    style.add_legend(ax, entries)
    return ax


def _titled(quantity: str, items: int, space: DistanceSpace) -> str:
    return quantity if items == len(space) else f"{quantity}, in a sample of {items:,} items"


def _bin_edges(distances: Floats) -> Floats:
    """Even bins. Where distances move in even steps, as counts do, each holds equally many of those."""
    values = np.unique(distances)
    span = values[-1] - values[0]
    if span <= 1e-9 * np.abs(values).max():
        return np.array(values[0] + (abs(values[0]) / 20 or 0.5) * np.array([-5, -1, 1, 5]))
    gaps = np.diff(values)
    gap = gaps[gaps > span * 1e-6].min(initial=span) if len(values) <= MOST_STEPS else 0
    if span > MOST_STEPS * gap:
        return np.linspace(values[0], values[-1], BINS + 1)
    steps = round(span / gap)
    width = -(-(steps + 1) // BINS)
    edges: Floats = values[0] + span / steps * (np.arange(0, steps + width + 1, width) - 0.5)
    return edges
