"""Draw a fit's results. The page and the public plot functions share these."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from widthwise._text import percent_at_most
from widthwise._types import Floats, Mask
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.sure import SureWidth
from widthwise.report import style
from widthwise.report.item_map import ItemMap

MOST_CLASS_ROWS = 20
MARGIN_BINS = 40
CURVE_POINTS = 400
_LIMIT: dict[str, Any] = {"marker": "<", "markersize": 7, "color": style.CERTIFIED, "clip_on": False}


def draw_class_errors(table: pd.DataFrame, confidence: str | None, ax: Axes | None) -> Axes:
    """`table` has each class's `scored` items and `errors`, and with a `confidence` its `bound`."""
    rows = table.assign(rate=table["errors"] / table["scored"].clip(lower=1))
    cut = len(rows) > MOST_CLASS_ROWS
    if cut:
        rows = rows.nlargest(MOST_CLASS_ROWS, "errors")
    title = f"Error rate ({len(rows)} of {len(table):,} classes)" if cut else "Error rate"
    ax = style.prepared(ax, title, grid="x")
    style.name_rows(ax, [style.name_on(ax, name) for name in rows.index])
    places = np.arange(len(rows))
    bars = ax.barh(places, rows["rate"], 0.62, color=style.MEASURED)
    entries: list[tuple[Artist, str]] = [(bars[0], "measured")]
    if confidence:
        entries.append(_draw_limits(ax, rows["rate"], rows["bound"], confidence))
    counts = zip(rows["errors"], rows["scored"], strict=True)
    _note_rows(ax, [f"{errors:,} of {size:,}" for errors, size in counts], style.MUTED)
    _fit_rates(ax, rows["bound" if confidence else "rate"].max())
    style.add_legend(ax, entries)
    return ax


def draw_bounds(certificates: Sequence[Certificate], baseline: float | None, ax: Axes | None) -> Axes:
    ax = style.prepared(ax, "Error rate", grid="x")
    style.name_rows(ax, [each.method for each in certificates])
    counted, bounds = [each.sample_error for each in certificates], [each.bound for each in certificates]
    bars = ax.barh(np.arange(len(certificates)), counted, 0.5, color=style.MEASURED)
    entries = [
        (bars[0], "counted in the sample"),
        _draw_limits(ax, counted, bounds, certificates[0].confidence),
    ]
    if baseline is not None:
        line = ax.axvline(baseline, color=style.MUTED, linestyle="--", linewidth=1)
        entries.append((line, "baseline, measured"))
    notes = ["vacuous" if each.vacuous else f"≤ {percent_at_most(each.bound)}" for each in certificates]
    _note_rows(ax, notes, style.CERTIFIED)
    _fit_rates(ax, max(*bounds, baseline or 0))
    style.add_legend(ax, entries)
    return ax


def draw_map(items: ItemMap, ax: Axes | None) -> Axes:
    ax = style.prepared(ax, "", grid="")
    ax.set(xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
    ax.spines[:].set(visible=True, color=style.FAINT)
    labels = pd.Series(items.labels, dtype=object)
    named = labels.value_counts().index[: len(style.PALETTE)].sort_values()
    kinds = [
        (labels.isin([name]).to_numpy(), style.name_on(ax, name), marker, colour)
        for name, marker, colour in zip(named, style.MARKERS, style.PALETTE, strict=False)
    ]
    kinds.append(((labels.notna() & ~labels.isin(named)).to_numpy(), "other classes", "*", style.FAINT))
    kinds.append((labels.isna().to_numpy(), "no label", "o", style.FAINT))
    kinds = [kind for kind in kinds if kind[0].any()]

    area = float(np.clip(300 / np.sqrt(len(labels)), 10, 30))
    prototype_area = float(np.clip(300 / np.sqrt(items.is_prototype.sum() or 1), 1.2 * area, 90))
    stroke = np.interp(prototype_area, [12, 90], [0.3, 1.3])  # Many heavy outlines would hide the colours.
    outline: dict[str, Any] = {"edgecolor": style.INK, "linewidth": stroke, "zorder": 3}
    # What is rarer goes on top, so that it is not buried.
    for members, _, marker, colour in sorted(
        kinds, key=lambda kind: (kind[3] != style.FAINT, -kind[0].sum())
    ):
        plain, marked = (
            items.points[members & ~items.is_prototype],
            items.points[members & items.is_prototype],
        )
        look: dict[str, Any] = {"marker": marker, "facecolor": colour}
        ax.scatter(plain[:, 0], plain[:, 1], area, linewidth=0, alpha=0.75, **look)
        ax.scatter(marked[:, 0], marked[:, 1], prototype_area, **outline, **look)

    entries = [(Line2D([], [], linestyle="", marker=mark, color=hue), text) for _, text, mark, hue in kinds]
    ring = Line2D([], [], linestyle="", marker="o", markersize=7, color=style.INK, markerfacecolor="none")
    style.add_legend(ax, [*entries, (ring, "prototype")], lines_below=0.7)
    return ax


def draw_margins(widths: Floats, wrong: Mask, ax: Axes | None) -> Axes:
    ax = style.prepared(ax, "Margin: the width, negated if wrong", "Items")
    reach = widths.max(initial=0, where=wrong) + widths.max(initial=0, where=~wrong)
    step = float(reach) / MARGIN_BINS or 1.0
    if np.array_equal(widths, np.rint(widths)):  # Each bar then holds equally many whole numbers.
        step = np.ceil(step)
    entries = []
    # The two sides are binned apart, so that a wrong answer of width zero still falls on the left.
    for chosen, side, colour, text in (
        (wrong, -1, style.WRONG, "wrong"),
        (~wrong, 1, style.MEASURED, "right"),
    ):
        counts = np.bincount((widths[chosen] / step).astype(np.intp), minlength=1)
        ax.stairs(counts[::side], (side * step * np.arange(len(counts) + 1))[::side], fill=True, color=colour)
        entries.append((Patch(color=colour), f"{chosen.sum():,} {text}"))
    ax.axvline(0, color=style.INK, linewidth=0.8)
    style.as_counts(ax.yaxis)
    style.add_legend(ax, entries)
    return ax


def draw_error_by_share(widths: Floats, wrong: Mask, sure: SureWidth | None, ax: Axes | None) -> Axes:
    ax = style.prepared(ax, "Share of items answered, widest first", "Error among the answered")
    order = np.argsort(-widths)
    # Items of equal width are answered together or not at all.
    answered = np.flatnonzero(np.append(np.diff(widths[order]) != 0, True)) + 1
    answered = answered[np.unique(np.linspace(len(answered) - 1, 0, CURVE_POINTS).round().astype(np.intp))]
    errors = wrong[order].cumsum()[answered - 1] / answered
    marker = "o" if len(answered) <= 30 else ""
    [line] = ax.plot(
        answered / len(order), errors, color=style.MEASURED, marker=marker, clip_on=False, zorder=3
    )
    entries, top = [(line, "measured, not certified")], errors.max()
    if sure is not None:
        bound = sure.certificate.bound
        [limit] = ax.plot(sure.share, bound, linestyle="", **{**_LIMIT, "marker": "v"})
        entries.append((limit, f"certified: at most {percent_at_most(bound)} at width ≥ {sure.width:g}"))
        top = max(top, bound)
    ax.set(xlim=(0, 1), ylim=(0, min(1, 1.1 * top) or 0.05))
    style.as_percent(ax.xaxis)
    style.as_percent(ax.yaxis)
    style.add_legend(ax, entries)
    return ax


def _draw_limits(ax: Axes, rates: Any, bounds: Any, confidence: str) -> tuple[Artist, str]:
    places = np.arange(len(bounds))
    ax.hlines(places, rates, bounds, color=style.CERTIFIED, linewidth=1)
    [limits] = ax.plot(bounds, places, linestyle="", **_LIMIT)
    return limits, f"certified at {confidence}"


def _note_rows(ax: Axes, notes: Sequence[str], colour: str) -> None:
    for place, note in enumerate(notes):
        where: dict[str, Any] = {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset points"}
        ax.annotate(note, (1, place), (7, 0), va="center", color=colour, **where, **style.LITERAL)


def _fit_rates(ax: Axes, greatest: float) -> None:
    ax.set_xlim(0, min(1, 1.05 * greatest) or 0.05)
    style.as_percent(ax.xaxis, intervals=4)
