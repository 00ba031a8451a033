"""Certify a saved model on the fresh labelled items of a file."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from widthwise._text import a_few, counted
from widthwise._types import Array, Mask
from widthwise.bounds.tails import check_delta
from widthwise.certificates.certificate import Certificate
from widthwise.certificates.counts import ErrorCount, PoolCount
from widthwise.certificates.groups import group_codes, one_of_each
from widthwise.certificates.holdout import UNSEEN, certify, certify_groups
from widthwise.learn.certified import CertifiedClassifier
from widthwise.space.ids import require_unique
from widthwise.space.prototypes import SavedSpacePrototypes
from widthwise.workflow.labels import join_labels
from widthwise.workflow.saved import SavedModel
from widthwise.workflow.seen import Seen, are_row_numbers

NEWLY_DRAWN = "the newly labelled items are a uniformly random subset of those that had no label"
_FRESH_NEEDED = "A certificate needs fresh ones."
_TRUTHS = {"true": "1", "false": "0"}


def certify_saved(
    saved: SavedModel, path: Path, format: str | None, labels: pd.DataFrame, delta: float
) -> Certificate:
    """`labels` is as the reader returns it. Whatever is left out is told in a warning."""
    check_delta(delta)
    _require_setting(saved, grouped="group" in labels)
    if saved.seen is None:
        table = _labelled(_answers_without_prototypes(saved, path, format), labels, saved)
    else:
        table = _fresh_answers(saved, saved.seen, path, format, labels)
    if "group" in table:
        groups = group_codes(table["group"], len(table))
        table = table.iloc[one_of_each(np.arange(len(table)), groups, np.random.default_rng())]
    # Leaving out only right answers can only raise the bound, whether or not these items are fresh.
    table = table[table["wrong"] | ~table["doubtful"]]
    wrong = table["wrong"].to_numpy()
    if isinstance(saved.prototypes, SavedSpacePrototypes) and saved.seen is not None:
        return _certify_closed(wrong, len(saved.prototypes.space_ids) - len(saved.seen.ids), delta)
    if "group" in table:
        return certify_groups(wrong, table["group"], delta)
    return certify(wrong, np.zeros_like(wrong), delta)


def _require_setting(saved: SavedModel, grouped: bool) -> None:
    model, closed = saved.model, isinstance(saved.prototypes, SavedSpacePrototypes)
    if closed and saved.seen is None:
        raise ValueError(
            "This closed model was saved from Python, so its file does not say which items were labelled, "
            "and fresh ones cannot be told from them. Use widthwise.certify, or save it with `fit --save`."
        )
    if closed and grouped:
        raise ValueError("A closed model's items are drawn one by one at random, so groups cannot be used.")
    # The file keeps the population in the words of the version that saved it.
    if not grouped and isinstance(model, CertifiedClassifier) and "group" in model.certificate().population:
        raise ValueError(
            "This model was fitted with groups, whose items are not independent. Name the fresh items' "
            "groups with --group-column."
        )


def _fresh_answers(
    saved: SavedModel, seen: Seen, path: Path, format: str | None, labels: pd.DataFrame
) -> pd.DataFrame:
    """Whether each labelled item that is not known to have been seen is `wrong`, and is `doubtful`."""
    answers = pd.concat(
        pd.DataFrame(
            {
                "predicted": saved.model.predict(distances),
                "known": seen.has_id(ids),
                "in_place": seen.is_in_place(ids, distances),
                "copy": seen.has_content(distances),
            },
            ids,
        )
        for ids, distances in saved.measure(path, format)
    )
    closed = isinstance(saved.prototypes, SavedSpacePrototypes)
    # Row numbers name the same items as before only if most of those are where they were.
    same_ids = (
        closed or not are_row_numbers(answers.index) or 2 * answers["in_place"].sum() > answers["known"].sum()
    )
    table = _labelled(answers, labels, saved)
    stale = table["known"] & same_ids
    if "group" in table:
        earlier = labels["group"][seen.has_id(labels.index) & same_ids].dropna()
        stale |= table["group"].isin(earlier) | seen.has_group(table["group"])
    took_part = "had a part in making the model" + (", or share a group with one" if "group" in table else "")
    if stale.all():
        raise ValueError(
            f"All {counted(len(table), 'labelled item')} {took_part}. {_FRESH_NEEDED} If these are fresh, "
            "and only reuse the earlier names, rename them."
        )
    if stale.any():
        _warn(f"Left out: {counted(stale.sum(), 'labelled item')} that {took_part}.")
    table = table[~stale]
    if closed or seen.expects(table["copy"].sum(), len(table)):
        return table.assign(doubtful=False)
    return table.assign(doubtful=_doubtful(table))


def _doubtful(table: pd.DataFrame) -> pd.Series:
    """The items, or whole groups, that may have been seen under other ids."""
    copies = table.index[table["copy"]]
    doubtful = table["group"].isin(table["group"][copies]) if "group" in table else table["copy"]
    what = f"copies, under other ids, of items that had a part in making the model: {a_few(copies)}"
    if doubtful.all():
        whole = "Every group holds" if "group" in table else "The labelled items are all"
        raise ValueError(f"{whole} {what}. {_FRESH_NEEDED}")
    _warn(f"The data holds what look like {what}. They count only where the model is wrong.")
    return doubtful


def _answers_without_prototypes(saved: SavedModel, path: Path, format: str | None) -> pd.DataFrame:
    """For a model saved from Python, the prototypes are the only sign of its training items."""
    own_ids = saved.prototypes.ids.astype(str)
    blocks, has_twin = [], np.zeros(len(own_ids), np.bool_)
    for ids, distances in saved.measure(path, format):
        near = np.abs(distances.dense())
        is_twin = near <= 1e-6 * np.median(near, axis=1, keepdims=True)
        has_twin |= is_twin.any(axis=0)
        rows, columns = np.nonzero(is_twin)
        in_place = ids.isin(ids[rows][ids[rows] == own_ids[columns]])
        found = {"named": ids.isin(own_ids), "in_place": in_place}
        blocks.append(pd.DataFrame({"predicted": saved.model.predict(distances), **found}, ids))
    answers = pd.concat(blocks)
    held = answers.index[answers["in_place" if are_row_numbers(answers.index) else "named"]]
    if len(held) or has_twin.all():
        raise ValueError(
            f"The data holds the model's own prototypes ({a_few(held if len(held) else own_ids)}), so it "
            f"holds items that the model was fitted on. {_FRESH_NEEDED}"
        )
    _warn(
        "This model was saved from Python, so its file does not list its training items. The certificate "
        "holds only if none of them is among these."
    )
    return answers.assign(doubtful=False)


def _labelled(answers: pd.DataFrame, labels: pd.DataFrame, saved: SavedModel) -> pd.DataFrame:
    """The answers that have a label, and whether each is `wrong`."""
    require_unique(answers.index, "those of the data")
    table = answers.join(join_labels(answers.index, labels)).dropna(subset="label")
    classes = saved.model.classes_
    truth = _as_classes(table["label"], classes)
    strangers = table["label"][truth < 0]
    if len(strangers) == len(table):
        raise ValueError(
            f"None of the labels ({a_few(strangers.unique())}) is a class of the model ({a_few(classes)})."
        )
    if len(strangers):
        _warn(
            f"The model has no class {a_few(strangers.unique())}, so it is wrong on the "
            f"{counted(len(strangers), 'item')} with such a label."
        )
    return table.assign(wrong=truth != pd.Index(classes).get_indexer(table["predicted"]))


def _as_classes(labels: pd.Series, classes: Array) -> Array:
    """Each label's position among the classes, or -1. A file has only text, where Python had numbers too."""
    codes: Array = pd.Index([str(each) for each in classes.tolist()]).get_indexer(labels)
    if classes.dtype.kind not in "biuf":
        return codes
    numbers = pd.to_numeric(labels.str.casefold().replace(_TRUTHS), errors="coerce").astype(np.float64)
    positions = {float(each): at for at, each in enumerate(classes.tolist())}
    return np.where(codes >= 0, codes, [positions.get(number, -1) for number in numbers])


def _certify_closed(wrong: Mask, unlabelled: int, delta: float) -> Certificate:
    """As in `fit --closed`: about the items that still have no label, if there are any."""
    errors, assumptions = int(wrong.sum()), (NEWLY_DRAWN, UNSEEN)
    if len(wrong) < unlabelled:
        return PoolCount(errors, len(wrong), unlabelled, assumptions).certificate(delta)
    population = f"the {counted(unlabelled, 'item')} that had no label"
    count = ErrorCount("holdout", errors, len(wrong), population, assumptions, replacement=False)
    return count.certificate(delta)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
