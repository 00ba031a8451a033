"""Certificates for any labelling of a closed space, whoever made it and however it used the sample."""

from typing import Any

from widthwise._types import Integers
from widthwise.bounds.tails import check_delta
from widthwise.certificates.certificate import Certificate, Evidence
from widthwise.certificates.methods import NotApplicableError
from widthwise.space.distance_space import DistanceSpace

LABELLING_METHODS = ("cells", "covering-width")


def certify_labelling(
    space: DistanceSpace,
    labelling: Any,
    ids: Any,
    y: Any,
    method: str = "cells",
    delta: float = 0.05,
    *,
    n_jobs: int | None = -1,
) -> Certificate:
    """A bound on the error rate of a classifier's labels for every item of `space`.

    `labelling` is in the order of the space, or by id in a Series or a mapping. `ids` were drawn from the
    space at random, with or without repeats, and `y` are their true labels. The classifier may have been
    trained on them.

    >>> space = DistanceSpace.from_items([[x] for x in [*range(200), *range(500, 700)]])
    >>> labelling = ["low"] * 200 + ["high"] * 200
    >>> round(certify_labelling(space, labelling, range(0, 400, 2), labelling[::2]).bound, 2)
    0.05
    """
    from widthwise.geometry.labelled import read_labelled_sample

    check_delta(delta)
    sample = read_labelled_sample(space, labelling, ids, y)
    return labelling_evidence(method, space, *sample, n_jobs=n_jobs).certificate(delta)


def labelling_evidence(
    method: str,
    space: DistanceSpace,
    labelling: Integers,
    members: Integers,
    labels: Integers,
    class_count: int,
    n_jobs: int | None = -1,
) -> Evidence:
    """`labelling` holds every item's class code, `members` the sample's positions and `labels` its codes."""
    # The geometry imports Numba, which an open model's predictions do without.
    from widthwise.certificates.cells import cells
    from widthwise.certificates.covering_width import covering_width
    from widthwise.geometry.labelled import LabelledSample

    sample = LabelledSample(labelling, members, labels, class_count)
    if method == "cells":
        return cells(space, sample)
    if method == "covering-width":
        return covering_width(space, sample, n_jobs)
    raise NotApplicableError(
        f"A labelling has no {method!r} certificate. Its methods: {', '.join(LABELLING_METHODS)}."
    )
