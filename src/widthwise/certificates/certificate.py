"""A bound on an error rate, with what it rests on."""

from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from html import escape
from typing import Protocol

from widthwise._text import percent_at_most

NEW_ITEMS = "new items"
NEW_GROUPS = "new groups' items (one drawn at random from each)"
SPACE_ITEMS = "items drawn from the space as the labelled ones were"

INDEPENDENT = "the items are independent draws from the same source as the new ones"
INDEPENDENT_GROUPS = "the groups are independent draws from the same source as the new ones"
DRAWN_FROM_SPACE = "the labelled items were drawn at random from the space"
FIXED_SPACE = "the space was fixed before they were drawn"
NO_UNSEEN_CLASS = "no class exists beyond those seen"
PAIRWISE_DISTANCE = "a distance depends on its two items alone"
OWN_FEATURES = "an item's features depend on that item alone"


@dataclass(frozen=True)
class Certificate:
    """With probability at least 1 - `delta`, at most a share `bound` of `population` is misclassified.

    `unclipped` is the bound before it is capped at 1. `sample_error` is the share of the `sample_size` items
    that the method counts against the model. `assumptions` are what the user must vouch for, the chief one
    first. `notes` say how the bound was reached, and `width` is the one at which it was, where that matters.
    """

    bound: float
    unclipped: float
    delta: float
    method: str
    sample_error: float
    sample_size: int
    population: str
    assumptions: tuple[str, ...]
    notes: tuple[str, ...] = ()
    width: float | None = None

    @property
    def vacuous(self) -> bool:
        """Whether the bound says nothing."""
        return self.bound >= 1

    @property
    def confidence(self) -> str:
        """1 - delta as an exact percentage."""
        with localcontext(prec=MAX_PREC):  # Or a tiny delta would be rounded to certainty.
            return f"{((1 - Decimal(str(self.delta))) * 100).normalize():f}%"

    @property
    def claim(self) -> str:
        """The bound and its chief condition, in one sentence."""
        if self.vacuous:
            return (
                f"The {self.method} bound is vacuous here: it is {self.unclipped:.3g} at {self.confidence} "
                "confidence, and no error rate exceeds 1."
            )
        return (
            f"With {self.confidence} confidence, at most {percent_at_most(self.bound)} of {self.population} "
            f"are misclassified, provided that {self.assumptions[0]}."
        )

    def __str__(self) -> str:
        return " ".join([self.claim, *self.notes])

    def _repr_html_(self) -> str:
        assumptions = "".join(f"<li>{escape(assumption)}</li>" for assumption in self.assumptions)
        return (
            f"<div><p><strong>{escape(self.claim)}</strong> {escape(' '.join(self.notes))}</p>"
            f"<p>Method <code>{escape(self.method)}</code>, with an error of {self.sample_error:.1%} on "
            f"{self.sample_size:,} items. It assumes that:</p><ul>{assumptions}</ul></div>"
        )


class Evidence(Protocol):
    """What one method needs of a model and its sample, for any delta.

    It is a frozen dataclass of numbers, text and arrays, so that a saved model can carry it in place of
    its training set.
    """

    def certificate(self, delta: float) -> Certificate: ...
