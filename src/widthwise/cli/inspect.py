from contextlib import ExitStack
from typing import Annotated

from typer import Option

from widthwise.cli import options
from widthwise.cli.terminal import running, show


def inspect(
    data: options.Data,
    metric: options.MetricName = "precomputed",
    metric_params: options.MetricParams = None,
    similarity: options.Similarity = False,
    data_format: options.Format = None,
    full: Annotated[
        bool, Option("--full", help="Check every item and every triangle, however long that takes.")
    ] = False,
    report: options.Report = None,
    as_json: options.Json = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Check whether the distances are a metric, and summarise them."""
    with running(scheduler), ExitStack() as outputs:
        from widthwise.files.output import drafts
        from widthwise.report.inspect_text import describe_inspection
        from widthwise.workflow.data import DataKind
        from widthwise.workflow.inspect import inspect_data

        kind = DataKind(metric, options.parse_parameters(metric_params), similarity)
        [report] = outputs.enter_context(drafts([report], [data]))
        inspection = inspect_data(kind.read(data, data_format), kind, full)
        result = inspection.as_json() if as_json else describe_inspection(inspection)
        if report:
            from widthwise.report.inspect_page import inspect_page

            report.write_text(inspect_page(inspection, data.name), encoding="utf-8")
    show(result)
