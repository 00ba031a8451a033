"""A fitted vote."""

from dataclasses import dataclass

import numpy as np

from widthwise._types import Floats, Integers
from widthwise.learn.voting.voters import Ruler, Voters


@dataclass(frozen=True, eq=False)
class Vote:
    """`weights` has a row for each voter and a column for each class."""

    ruler: Ruler
    voters: Voters
    weights: Floats

    @property
    def cost(self) -> int:
        return len(self.voters)

    def scores(self, to_prototypes: Floats) -> Floats:
        """Summed in float64, so that an item's answer does not depend on the items beside it."""
        return self.voters.votes(self.ruler.measure(to_prototypes)).T.astype(np.float64) @ self.weights

    def decide(self, to_prototypes: Floats) -> tuple[Integers, Floats]:
        scores = self.scores(to_prototypes)
        return scores.argmax(axis=1), leads(scores)


def leads(scores: Floats) -> Floats:
    """How far each row's greatest score is above its next."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    lead: Floats = first - second
    return lead
