"""How every plot looks. Each setting is made on the axes, so that Matplotlib's own stay as they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, ScalarFormatter
from matplotlib.transforms import ScaledTranslation

from widthwise.report.names import shortened, spelt_out

# Petroff, "Accessible color sequences for data visualization" (2021), with its two greys moved last.
PALETTE = (
    *("#3f90da", "#ffa90e", "#bd1f01", "#832db6", "#92dadd"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#94a4a2"),
)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p")
MEASURED, WRONG, CERTIFIED = PALETTE[0], PALETTE[2], PALETTE[3]
INK, MUTED, FAINT = "#1d2129", "#717581", "#d3d7dc"

NAME_EMS = 11
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
_LEGEND_ROW, _LEGEND_KEY = 29, 3.1  # In ems: a row of a legend, and what an entry takes beside its text.


class PageFigure(Figure):
    """A figure whose text a browser will set, with glyphs that Matplotlib's fonts may lack."""


def prepared(ax: Axes | None, xlabel: str, ylabel: str = "", grid: str = "y") -> Axes:
    """`ax`, or the axes of a new figure, with its labels and light rules."""
    if ax is None:
        from matplotlib import pyplot  # A page needs no backend.

        ax = pyplot.figure(layout="constrained").add_subplot()
    ax.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["bottom", "left"]].set_color(MUTED)
    ax.tick_params(color=MUTED)
    ax.xaxis.set_major_formatter(numbers := ScalarFormatter())
    numbers.set_powerlimits((-3, 6))  # Longer numbers would run into each other.
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if name == grid:
            axis.grid(True, color=MUTED, alpha=0.2, linewidth=0.6)
    return ax


def as_percent(axis: Axis, intervals: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(intervals, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def as_counts(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    axis.set_major_formatter("{x:,.0f}")


def log_counts(ax: Axes, greatest: float) -> None:
    ax.set(yscale="log", ylim=(0.8, 1.3 * greatest))
    ax.yaxis.set_major_locator(LogLocator(subs=(1,) if greatest > 200 else (1, 2, 5)))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_formatter("{x:,.0f}")


def name_on(ax: Axes, value: object) -> str:
    """A user's label, as short text that the figure's fonts can show. Draw it with `LITERAL`."""
    text = spelt_out(value, str.isprintable if isinstance(ax.figure, PageFigure) else _has_glyph)
    shorter = (shortened(text, most) for most in range(2 * NAME_EMS, 2, -1))
    return next((each for each in shorter if _ems(each) <= NAME_EMS), "…")


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Make the vertical axis a list, with the first name at the top."""
    ax.set_yticks(np.arange(len(names)), names, **LITERAL)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def add_legend(ax: Axes, entries: Sequence[tuple[Artist, str]], lines_below: float = 3.7) -> None:
    """A legend under the axes, where it hides nothing."""
    handles, texts = zip(*entries, strict=True)
    drop = ScaledTranslation(0, -lines_below * rcParams["font.size"] / 72, ax.figure.dpi_scale_trans)
    lengths = [_LEGEND_KEY + _ems(text) for text in texts]
    columns = len(texts) if sum(lengths) <= _LEGEND_ROW else max(1, int(_LEGEND_ROW / max(lengths)))
    # Matplotlib drops a label that starts with an underscore, so the texts are set afterwards.
    legend = ax.legend(
        handles,
        ["."] * len(texts),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + drop,
        ncols=columns,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        columnspacing=1.2,
        handlelength=1.5,
        handletextpad=0.4,
        labelspacing=0.3,
    )
    for shown, text in zip(legend.get_texts(), texts, strict=True):
        shown.set(text=text, **LITERAL)


def _has_glyph(character: str) -> bool:
    wanted = (font_manager.FontProperties(family=[family]) for family in rcParams["font.family"])
    fonts = (font_manager.get_font(font_manager.findfont(each)) for each in wanted)
    return character.isprintable() and any(font.get_char_index(ord(character)) for font in fonts)


def _ems(text: str) -> float:
    font = font_manager.FontProperties()
    return TextToPath().get_text_width_height_descent(text, font, ismath=False)[0] / font.get_size_in_points()
