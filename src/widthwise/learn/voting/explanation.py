"""Why a vote went as it did."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from widthwise._text import quoted
from widthwise._types import Floats, Integers
from widthwise.learn.voting.rule import Vote


class Reason(NamedTuple):
    """The item is `by` nearer to one prototype than to another, which adds `weight` to its width."""

    nearer: Any
    farther: Any
    by: float
    weight: float

    def __str__(self) -> str:
        return f"nearer to {quoted(self.nearer)} than to {quoted(self.farther)}, by {self.by:.3g}"


class Explanation(NamedTuple):
    """`label` leads `runner_up` by `width`. `reasons` are the half-spaces that add most to that."""

    label: Any
    runner_up: Any
    width: float
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        reasons = "".join(f"\n  {reason.weight:+.3f}  {reason}" for reason in self.reasons)
        return f"{quoted(self.label)} leads {quoted(self.runner_up)} by {self.width:.3g}{reasons}"


def explain(
    to_prototypes: Floats, vote: Vote, classes: Sequence[Any], ids: Sequence[Any], top: int
) -> list[Explanation]:
    """An explanation for each row."""
    votes = vote.voters.votes(vote.ruler.measure(to_prototypes)).T.astype(np.float64)
    explanations = []
    for distances, cast in zip(to_prototypes.astype(np.float64), votes, strict=True):
        scores = cast @ vote.weights
        winner, runner_up = np.argsort(-scores, kind="stable")[:2]
        pulls = vote.weights[:, winner] - vote.weights[:, runner_up]
        nearer, farther, weights = _half_spaces(vote, distances, cast + vote.voters.means[:, 0], pulls)
        reasons = tuple(
            Reason(
                ids[nearer[k]],
                ids[farther[k]],
                float(distances[farther[k]] - distances[nearer[k]]),
                float(weights[k]),
            )
            for k in np.argsort(-weights, kind="stable")[:top]
        )
        width = float(scores[winner] - scores[runner_up])
        explanations.append(Explanation(classes[winner], classes[runner_up], width, reasons))
    return explanations


def _half_spaces(
    vote: Vote, distances: Floats, votes: Floats, pulls: Floats
) -> tuple[Integers, Integers, Floats]:
    """Every half-space once, nearer prototype first, with what it adds to the lead."""
    size, first_pair = len(distances), vote.voters.first_pair
    ends, weights = [vote.voters.pairs], [(votes * pulls)[first_pair:-1]]
    nearest_first = np.argsort(distances, kind="stable")
    for start in range(0, first_pair, size):
        nearness, pull = votes[start : start + size], pulls[start : start + size]
        matched, shares = _match(pull[nearest_first])
        ends.append(nearest_first[matched])
        weights.append(shares * (nearness[ends[-1][0]] - nearness[ends[-1][1]]))
    ranks = np.sort(np.argsort(nearest_first)[np.hstack(ends)], axis=0)
    pairs, of_voter = np.unique(ranks[0] * size + ranks[1], return_inverse=True)
    return (
        nearest_first[pairs // size],
        nearest_first[pairs % size],
        np.bincount(of_voter, np.concatenate(weights)).astype(np.float64),
    )


def _match(pulls: Floats) -> tuple[Integers, Floats]:
    """Pulls as pairs: the first in favour goes against the first opposed, until one side is spent."""
    sides = np.flatnonzero(pulls > 0), np.flatnonzero(pulls < 0)
    if not (len(sides[0]) and len(sides[1])):
        return np.empty((2, 0), dtype=np.intp), np.empty(0)
    totals = [np.cumsum(np.abs(pulls[side])) for side in sides]
    cuts = np.union1d(*totals)
    cuts = cuts[cuts <= min(total[-1] for total in totals)]
    matched = np.stack(
        [side[np.searchsorted(total, cuts)] for side, total in zip(sides, totals, strict=True)]
    )
    return matched, np.diff(cuts, prepend=0)
