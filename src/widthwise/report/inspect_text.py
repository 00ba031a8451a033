"""An inspection in plain words. The terminal and the page use the same sentences."""

import pandas as pd

from widthwise._text import counted
from widthwise.report.inspection import Inspection
from widthwise.space.audit import METRIC

_SUMMARY_TITLES = {"pairs": "between two items", "nearest": "to the nearest other"}


def describe_inspection(inspection: Inspection) -> str:
    """The whole account, for a terminal."""
    findings = "".join(f"\n  {name + ':':<12}{inspection.describe(name)}" for name in METRIC)
    paragraphs = [
        f"{describe_verdict(inspection)}{findings}",
        " ".join(filter(None, [describe_round_off(inspection), describe_sampling(inspection)])),
        describe_consequence(inspection),
    ]
    if inspection.summary:
        paragraphs.append(f"{summary_table(inspection).to_string()}\n{describe_summary(inspection)}".rstrip())
    return "\n\n".join(filter(None, paragraphs))


def describe_verdict(inspection: Inspection) -> str:
    audit = inspection.audit
    kind = "a pseudo-metric, with duplicates" if audit.duplicates.holds is False else "a metric"
    verdict = {True: f"are {kind}", None: f"may be {kind}", False: "are not a metric"}[audit.is_pseudo_metric]
    return f"The distances of {counted(inspection.items, 'item')} {verdict}."


def describe_round_off(inspection: Inspection) -> str:
    tolerance = inspection.audit.tolerance
    return f"Round-off up to {tolerance:.2g} is ignored." if tolerance else ""


def describe_sampling(inspection: Inspection) -> str:
    if inspection.sampled:
        return (
            f"Only a random sample of {counted(len(inspection.space), 'item')} was inspected. --full takes "
            "every item and every triangle."
        )
    return "--full checks every triangle." if inspection.audit.triangle.holds is None else ""


def describe_consequence(inspection: Inspection) -> str:
    audit = inspection.audit
    sentences = []
    if audit.is_pseudo_metric is False:
        learners = "The half-space and the vote" if audit.sign.holds is False else "All three learners"
        sentences.append(
            f"{learners} accept such distances, and of the certificates only covering-width needs more."
        )
    if audit.duplicates.holds is False:
        sentences.append(
            "Duplicates do no harm if they arose by chance. Repeats of one specimen are not independent: "
            "name them with fit --group-column."
        )
    return " ".join(sentences)


def describe_summary(inspection: Inspection) -> str:
    items = inspection.summarised_items
    if items == len(inspection.space):
        return ""
    return f"The median and quartiles between two items are from a random sample of {counted(items, 'item')}."


def summary_table(inspection: Inspection) -> pd.DataFrame:
    table = pd.DataFrame(inspection.summary).map("{:,.6g}".format).rename(columns=_SUMMARY_TITLES)
    return table.rename(index=lambda name: name.replace("_", " ")).rename_axis(columns="distance")
