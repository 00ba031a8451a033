"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

Data = Annotated[
    Path,
    Argument(
        metavar="DATA", help="A file of distances, or with a metric a file of items.", show_default=False
    ),
]
Labels = Annotated[
    Path, Argument(metavar="LABELS", help="A table with ids in its first column.", show_default=False)
]
Model = Annotated[Path, Argument(metavar="MODEL", help="A file from `fit --save`.", show_default=False)]
MetricName = Annotated[
    str,
    Option(
        "--metric",
        metavar="NAME",
        show_default=False,
        help="DATA holds items: compare them by euclidean, levenshtein, dtw...",
    ),
]
MetricParams = Annotated[
    list[str] | None, Option("--metric-param", metavar="NAME=NUMBER", help="For example window=10, for dtw.")
]
Similarity = Annotated[bool, Option("--similarity", help="DATA holds similarities S: use max(S) - S.")]
Format = Annotated[
    str | None, Option("--format", metavar="NAME", help="The form of DATA, if it is not recognised.")
]
LabelColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column of LABELS that holds the classes.")
]
GroupColumn = Annotated[str | None, Option(metavar="NAME", help="The column that names each item's subject.")]
Delta = Annotated[float, Option(metavar="D", help="The chance that the certificate is allowed to fail.")]
Report = Annotated[Path | None, Option(metavar="HTML", help="Write a self-contained report.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object in place of the text.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]


def parse_parameters(pairs: list[str] | None) -> dict[str, float]:
    try:
        numbers = {name: float(value) for name, value in (pair.split("=") for pair in pairs or ())}
    except ValueError:
        raise typer.BadParameter(
            "expected NAME=NUMBER, such as window=10", param_hint="--metric-param"
        ) from None
    return {name: int(value) if value.is_integer() else value for name, value in numbers.items()}
