"""A fit in plain words. The terminal and the page use the same sentences."""

import pandas as pd

from widthwise._text import a_few, counted, percent_at_most, quoted
from widthwise.certificates.certificate import Certificate
from widthwise.report.outcome import Outcome


def describe_fit(outcome: Outcome) -> str:
    """The whole account, for a terminal."""
    paragraphs = [
        f"{describe_data(outcome)}\n{describe_model(outcome)}",
        describe_certificate(outcome.certificate),
        f"{describe_errors(outcome)}\n{class_table(outcome).to_string(index=False)}",
        describe_sure(outcome),
    ]
    if outcome.other_certificates:
        paragraphs.append(f"Other bounds. {SIDE_BY_SIDE}")
        paragraphs.extend(f"  {each.method}: {each}" for each in outcome.other_certificates)
    return "\n\n".join(filter(None, paragraphs))


SIDE_BY_SIDE = "Each holds on its own; the least of them, picked after seeing them all, does not."


def describe_certificate(certificate: Certificate) -> str:
    assumptions = "".join(f"\n  - {assumption}" for assumption in certificate.assumptions)
    return f"Certificate ({certificate.method}). {certificate}\nIt assumes that:{assumptions}"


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


def class_table(outcome: Outcome) -> pd.DataFrame:
    counts = outcome.by_class
    table = pd.DataFrame({"class": [quoted(name) for name in counts.index]}, index=counts.index)
    table["labelled"] = counts["labelled"]
    if outcome.has_holdout:
        table["held out"] = counts["scored"]
    table["errors"] = counts["errors"]
    if outcome.has_holdout:
        table["error rate at most"] = counts["bound"].map(percent_at_most)
    return table


def describe_sure(outcome: Outcome) -> str:
    if outcome.target_error is None:
        return ""
    if outcome.sure is not None:
        return f"{outcome.sure} Those predictions are marked sure."
    return (
        f"No width is certified to keep the error within {percent_at_most(outcome.target_error)}, so no "
        "prediction is marked sure. A higher target, or more labelled items, may find one."
    )
