"""One self-contained HTML page, with its figures inline."""

import io
import re
import warnings
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import matplotlib.style
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.axes import Axes

from widthwise._text import counted, percent_at_most
from widthwise.report import style
from widthwise.report.names import shortened, spelt_out

# In inches. At this width, text keeps about its size when the figure is fitted to a phone.
FIGURE_WIDTH = 4.4
LONGEST_NAME = 64
_SETTINGS = {
    "svg.fonttype": "none",
    "font.size": 10.5,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], style.INK),
}


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("widthwise.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        at_most=percent_at_most,
        counted=counted,
        name=lambda value: shortened(spelt_out(value), LONGEST_NAME),
        percent="{:.1%}".format,
        rough=lambda number: f"{float(f'{number:.3g}'):,g}",
        thousands="{:,}".format,
    )
    return environment.get_template(template).render(style=style, version=version("widthwise"), **values)


def figure(description: str, draw: Callable[[Axes], object], height: float = 3.2) -> Markup:
    """What `draw` draws, as an SVG element. The user's Matplotlib settings have no part in it."""
    svg = io.StringIO()
    # The salt keeps the ids of one figure apart from those of the next, and the same on every run.
    settings = {**_SETTINGS, "svg.hashsalt": description}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not support")
        drawing = style.PageFigure((FIGURE_WIDTH, height), layout="constrained")
        draw(drawing.add_subplot())
        drawing.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    # Matplotlib has escaped all text, so these patterns can match its own tags alone.
    content = re.sub(r'<g id="[^"]*"', "<g", re.split(r"<svg [^>]*>", svg.getvalue())[1])
    opening = Markup('<svg viewBox="0 0 {:g} {:g}" role="img" aria-label="{}">')
    return opening.format(72 * FIGURE_WIDTH, 72 * height, description) + Markup(content)
