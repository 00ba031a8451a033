"""The page of `widthwise fit --report`."""

from functools import partial

from markupsafe import Markup

from widthwise.certificates.certificate import Certificate
from widthwise.certificates.methods import NotApplicableError
from widthwise.report import fit_charts, fit_text
from widthwise.report.item_map import ItemMap
from widthwise.report.outcome import Outcome
from widthwise.report.page import figure, render

LISTED_ITEMS = 8
LISTED_CLASSES = 100
ROW_HEIGHT = 0.23


def fit_page(outcome: Outcome, data_name: str) -> str:
    """The whole report, as HTML."""
    scored, certificates = outcome.scored, [outcome.certificate, *outcome.other_certificates]
    mistakes = scored[scored["label"] != scored["truth"]]
    predictions = outcome.some_predictions()
    items = ItemMap.of(outcome.items.distances, outcome.labels.to_numpy(), outcome.prototypes)
    return render(
        "fit.html",
        data_name=data_name,
        outcome=outcome,
        text=fit_text,
        figures=_figures(outcome, items, certificates),
        certificates=certificates,
        absent_bounds=_absent_bounds(outcome, {each.method for each in certificates}),
        map=items,
        errors=len(mistakes),
        drawn_classes=fit_charts.MOST_CLASS_ROWS,
        searched=len(predictions),
        least_sure=(predictions if len(predictions) else scored).nsmallest(LISTED_ITEMS, "width"),
        firmest_mistakes=mistakes.sort_values("width", ascending=False, kind="stable").head(LISTED_ITEMS),
        classes=outcome.by_class.head(LISTED_CLASSES),
    )


def _figures(outcome: Outcome, items: ItemMap, certificates: list[Certificate]) -> dict[str, Markup]:
    scored = outcome.scored
    widths, wrong = scored["width"].to_numpy(), (scored["label"] != scored["truth"]).to_numpy()
    confidence = outcome.certificate.confidence if outcome.has_holdout else None
    class_rows = min(len(outcome.by_class), fit_charts.MOST_CLASS_ROWS)
    return {
        "classes": figure(
            "The error rate on each class",
            partial(fit_charts.draw_class_errors, outcome.by_class, confidence),
            max(1.4 + ROW_HEIGHT * class_rows, 2.4),
        ),
        "map": figure(
            "A map of the items, with the prototypes outlined",
            partial(fit_charts.draw_map, items),
            3.3 + ROW_HEIGHT / 3 * min(class_rows, 10),
        ),
        "margins": figure("A histogram of the margins", partial(fit_charts.draw_margins, widths, wrong)),
        "share": figure(
            "The error against the share of items answered",
            partial(fit_charts.draw_error_by_share, widths, wrong, outcome.sure),
        ),
        "bounds": figure(
            "Every bound, beside the error that it counted",
            partial(fit_charts.draw_bounds, certificates, outcome.baseline[1]),
            1.4 + 1.5 * ROW_HEIGHT * len(certificates),
        ),
    }


def _absent_bounds(outcome: Outcome, given: set[str]) -> list[str]:
    """Why each of the two papers' bounds is missing, where it is."""
    if not outcome.closed:
        return [
            "Both papers' theorems need the closed setting (--closed): every item that will ever be "
            "classified is in the data, and the labelled ones were drawn from them at random."
        ]
    reasons = []
    for method in [method for method in ("half-space-width", "covering-width") if method not in given]:
        if method == "half-space-width" and outcome.has_holdout:
            reasons.append(f"The {method!r} certificate is for --model half-space, without --target-error.")
            continue
        try:
            outcome.model.certificate(method, outcome.delta)
        except NotApplicableError as refusal:
            reasons.append(str(refusal))
    return reasons
