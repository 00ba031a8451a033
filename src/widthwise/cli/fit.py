from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from widthwise.cli import options
from widthwise.cli.terminal import running, show, tell


class ModelName(StrEnum):
    VOTE = "vote"
    HALF_SPACE = "half-space"
    MAX_WIDTH = "max-width"


def fit(
    data: options.Data,
    labels: options.Labels,
    model: Annotated[ModelName, Option(help="The learner.")] = ModelName.VOTE,
    metric: options.MetricName = "precomputed",
    metric_params: options.MetricParams = None,
    similarity: options.Similarity = False,
    data_format: options.Format = None,
    label_column: options.LabelColumn = None,
    group_column: options.GroupColumn = None,
    max_prototypes: Annotated[
        int | None,
        Option(metavar="K", min=2, help="The most distances that the vote takes for a prediction."),
    ] = None,
    min_width: Annotated[
        float | None,
        Option(metavar="W", min=0, help="The margin that a half-space or max-width fit asks for."),
    ] = None,
    closed: Annotated[
        bool,
        Option(
            "--closed", help="DATA holds every item there will be; the labelled ones were drawn at random."
        ),
    ] = False,
    target_error: Annotated[
        float | None,
        Option(metavar="E", help="Mark as sure the answers certified to this error rate, such as 0.02."),
    ] = None,
    delta: options.Delta = 0.05,
    seed: Annotated[int | None, Option(metavar="S", min=0, help="Repeat a hold-out split.")] = None,
    save: Annotated[Path | None, Option(metavar="MODEL", help="Write the model.")] = None,
    predictions: Annotated[
        Path | None, Option(metavar="CSV", help="Write the unlabelled items' classes.")
    ] = None,
    report: options.Report = None,
    as_json: options.Json = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Learn from labelled items, certify the model, and predict the rest."""
    with running(scheduler), ExitStack() as outputs:
        from widthwise.files.labels import read_labels
        from widthwise.files.output import drafts, write_predictions
        from widthwise.report.fit_text import describe_fit
        from widthwise.workflow.data import DataKind
        from widthwise.workflow.fit import FitOptions, fit_and_certify

        kind = DataKind(metric, options.parse_parameters(metric_params), similarity)
        choices = FitOptions(model.value, max_prototypes, min_width, closed, target_error, delta, seed)
        save, predictions, report = outputs.enter_context(drafts([save, predictions, report], [data, labels]))
        known = read_labels(labels, label_column, group_column)
        items = kind.read(data, data_format)
        outcome = fit_and_certify(items, kind, known, choices)
        result = outcome.as_json() if as_json else describe_fit(outcome)
        if save:
            from widthwise.workflow.saved import save_outcome

            save_outcome(outcome, items, kind, save)
        if predictions:
            with predictions.open("w", encoding="utf-8", newline="") as file:
                write_predictions(outcome.predictions, file)
            if outcome.predictions.empty:
                tell("Every item has a label, so the file of predictions has no rows.")
        elif len(outcome.unlabelled) and isinstance(result, str):
            result += "\n\nTo have the classes of the items without a label, add --predictions FILE.csv."
        if report:
            from widthwise.report.fit_page import fit_page

            report.write_text(fit_page(outcome, data.name), encoding="utf-8")
    show(result)
