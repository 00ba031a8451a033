"""Which methods exist, and why one does not apply."""

import numpy as np

from widthwise._types import Integers

UNIFORM_SUBSET = "the labelled items are a uniformly random subset of the space"

_CLOSED = "the closed setting (a DistanceSpace as the metric, or --closed)"
_NEEDS = {
    "holdout": "items that had no part in fitting: wrap the learner in CertifiedClassifier",
    "compression": "a HalfSpaceClassifier in the open setting",
    "finite-class": f"a HalfSpaceClassifier in {_CLOSED}",
    "half-space-width": f"a HalfSpaceClassifier in {_CLOSED}",
    "covering-width": f"two classes and a pseudo-metric, in {_CLOSED}",
    "cells": _CLOSED,
    "pool": f"a half-space or a CertifiedClassifier, in {_CLOSED}",
}


class NotApplicableError(ValueError):
    """A certificate method's conditions are not met."""


def not_applicable(method: str, offered: tuple[str, ...]) -> NotApplicableError:
    """The error for asking a model for a method that it does not offer."""
    if method not in _NEEDS:
        return NotApplicableError(f"Unknown certificate method {method!r}. The methods: {', '.join(_NEEDS)}.")
    instead = f" This model offers: {', '.join(offered)}." if offered else ""
    if not offered and method != "holdout":
        instead = " Wrap the learner in CertifiedClassifier for a hold-out certificate."
    return NotApplicableError(f"The {method!r} certificate needs {_NEEDS[method]}.{instead}")


def has_repeats(members: Integers) -> bool:
    return len(np.unique(members)) < len(members)


def require_pool(members: Integers, space_size: int) -> None:
    """Refuse the `pool` method unless the labelled items are a proper subset of the space."""
    if has_repeats(members):
        raise NotApplicableError(
            "The 'pool' certificate needs each labelled item once, but some ids are repeated. "
            "Use the default method."
        )
    if len(members) == space_size:
        raise NotApplicableError(
            "The 'pool' certificate speaks of the unlabelled items, but every item is labelled. "
            "Use the default method."
        )
