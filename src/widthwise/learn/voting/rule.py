"""A fitted vote."""

from dataclasses import dataclass

import numpy as np

from widthwise._parallel import row_blocks
from widthwise._types import Floats, Integers
from widthwise.learn.voting.voters import CACHED_CELLS, Ruler, Voters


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
        votes = self.voters.votes(self.ruler.measure(to_prototypes))
        scores = np.zeros((self.weights.shape[1], len(to_prototypes)))
        for rows in row_blocks(len(votes), len(to_prototypes), 2 * CACHED_CELLS):
            scores += self.weights[rows].T @ votes[rows].astype(np.float64)
        return scores.T

    def decide(self, to_prototypes: Floats) -> tuple[Integers, Floats]:
        scores = self.scores(to_prototypes)
        return scores.argmax(axis=1), leads(scores)


def leads(scores: Floats) -> Floats:
    """How far each row's greatest score is above its next."""
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    lead: Floats = first - second
    return lead
