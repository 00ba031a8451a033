import math
from enum import StrEnum
from typing import Annotated

from typer import BadParameter, Option

from widthwise.cli import options
from widthwise.cli.terminal import running, show


class MethodName(StrEnum):
    REFINED = "refined"
    GREEDY = "greedy"
    EXACT = "exact"


def cover(
    data: options.Data,
    radius: Annotated[
        float, Option(metavar="R", show_default=False, help="How far an item may be from its centre.")
    ],
    method: Annotated[MethodName, Option(help="How hard to look for a small cover.")] = MethodName.REFINED,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", min=0, help="How long the solver of --method exact may run.")
    ] = 60,
    metric: options.MetricName = "precomputed",
    metric_params: options.MetricParams = None,
    similarity: options.Similarity = False,
    data_format: options.Format = None,
    as_json: options.Json = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Find few items that have all the others within a radius."""
    if not math.isfinite(radius):
        raise BadParameter("expected a finite number", param_hint="--radius")
    with running(scheduler):
        from widthwise import geometry
        from widthwise.report.cover_text import cover_as_json, describe_cover
        from widthwise.workflow.data import DataKind

        kind = DataKind(metric, options.parse_parameters(metric_params), similarity)
        space = kind.space(kind.read(data, data_format))
        found = geometry.cover(space, radius, method.value, time_limit=time_limit)
    show(cover_as_json(found, space.index) if as_json else describe_cover(found, space.index))
