"""A fit in plain words. The terminal and the page use the same sentences."""

import pandas as pd

from widthwise._text import a_few, counted, percent_at_most, quoted
from widthwise.certificates.certificate import Certificate
from widthwise.report.outcome import Outcome

LISTED_CLASSES = 30


def describe_fit(outcome: Outcome) -> str:
    """The whole account, for a terminal."""
    paragraphs = [
        f"{describe_data(outcome)}\n{describe_model(outcome)}",
        describe_certificate(outcome.certificate),
        f"{describe_errors(outcome)}\n{describe_classes(outcome)}",
        describe_sure(outcome),
    ]
    if outcome.other_certificates:
        paragraphs.append(f"Other bounds. {SIDE_BY_SIDE}")
        paragraphs.extend(f"  {each.method}: {each}" for each in outcome.other_certificates)
    return "\n\n".join(filter(None, paragraphs))


SIDE_BY_SIDE = "Each holds on its own; the least of them, picked after seeing them all, does not."


def describe_certificate(certificate: Certificate) -> str:
    # The sentence gives the first assumption, unless the bound is vacuous and so needs none.
    others = () if certificate.vacuous else certificate.assumptions[1:]
    lines = [f"Certificate ({certificate.method}). {certificate}", *(f"  - {each}" for each in others)]
    if others:
        lines.insert(1, "It also assumes that:")
    return "\n".join(lines)


def describe_fresh_certificate(certificate: Certificate, grouped: bool) -> str:
    """What `widthwise certify` prints."""
    errors = counted(round(certificate.sample_error * certificate.sample_size), "error")
    items = counted(certificate.sample_size, "fresh item") + (", one from each group" if grouped else "")
    return f"The model makes {errors} on {items}.\n\n{describe_certificate(certificate)}"


def describe_data(outcome: Outcome) -> str:
    classes = counted(len(outcome.model.classes_), "class", "classes")
    text = (
        f"{counted(len(outcome.labels), 'item')}: {len(outcome.labelled):,} labelled, in {classes}, "
        f"and {len(outcome.unlabelled):,} without a label."
    )
    if outcome.spare_labels:
        text += f" {counted(outcome.spare_labels, 'label')} matched no item."
    return text


def describe_model(outcome: Outcome) -> str:
    model, ids = outcome.model, outcome.model.prototype_ids_
    learner = model.estimator_ if outcome.has_holdout else model
    if outcome.name == "half-space":
        first, second = learner.classes_
        return (
            f"The best half-space: an item nearer to {quoted(ids[1])} than to {quoted(ids[0])} is "
            f"{quoted(second)}, and any other is {quoted(first)}."
        )
    prototypes = f"{counted(len(ids), 'prototype')}: {a_few(ids)}"
    if outcome.name == "max-width":
        return f"The labelling with the fewest margins below {learner.min_width_:g}. It keeps {prototypes}."
    return f"A vote of half-spaces among {prototypes}."


def describe_errors(outcome: Outcome) -> str:
    errors, size = outcome.by_class["errors"].sum(), len(outcome.scored)
    commonest, baseline = outcome.baseline
    where = f"held-out items (seed {outcome.model.seed_})" if outcome.has_holdout else "labelled items"
    text = (
        f"It makes {counted(errors, 'error')} on the {size:,} {where}, or {errors / size:.1%}. The baseline, "
        f"always answering {quoted(commonest)}, is wrong on {baseline:.1%} of them."
    )
    if outcome.certificate.bound >= baseline:
        text += " The certificate does not show that the model beats it."
    return text


def describe_classes(outcome: Outcome) -> str:
    counts = outcome.by_class.head(LISTED_CLASSES)
    table = pd.DataFrame({"class": [quoted(name) for name in counts.index]}, index=counts.index)
    table["labelled"] = counts["labelled"]
    if outcome.has_holdout:
        table["held out"] = counts["scored"]
    table["errors"] = counts["errors"]
    if outcome.has_holdout:
        table["error rate at most"] = counts["bound"].map(percent_at_most)
    text: str = table.to_string(index=False)
    if more := len(outcome.by_class) - len(counts):
        text += f"\n--json lists {counted(more, 'more class', 'more classes')}."
    return text


def describe_sure(outcome: Outcome) -> str:
    if outcome.target_error is None:
        return ""
    if outcome.sure is not None:
        scope = " The bound is for the unlabelled and held-out items together." if outcome.closed else ""
        return f"{outcome.sure} Predictions of that width are marked sure.{scope}"
    return (
        f"No width is certified to keep the error within {percent_at_most(outcome.target_error)}, so no "
        "prediction is marked sure. A higher target, or more labelled items, may find one."
    )
