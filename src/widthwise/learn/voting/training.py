"""Learn a vote.

A pilot vote is fitted in memory, on all the items if they are few enough. Where it is not already the answer,
it chooses the prototypes, and a second vote is fitted on those alone, in one pass over the items.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from widthwise._types import Floats, Integers, Mask
from widthwise.learn.voting.calibration import calibrate
from widthwise.learn.voting.ridge import Items, Moments, Regression, regress, regress_moments
from widthwise.learn.voting.rule import Vote, leads
from widthwise.learn.voting.selection import hardest, most_telling, sample_of_all_classes
from widthwise.learn.voting.voters import NEIGHBOURS, Ruler, Voters, choose_voters
from widthwise.space.blocks import Distances

WHOLE_ITEMS = 5000  # Up to here, the pilot takes every item.
PILOT_ITEMS = 2000
PROBE_ITEMS = 1000
MOST_PROTOTYPES = 4000  # Past WHOLE_ITEMS.
RANKED_ITEMS = 20_000
MOST_PAIRS = 4000
PAIRS_PER_PROTOTYPE = 8
MOST_VOTERS = 4500  # In a pass, whose work for each item is the square of their number.


class Learned(NamedTuple):
    """`prototypes` are positions in the sample. `widths` are those of items left out of the fit."""

    prototypes: Integers
    vote: Vote
    widths: Floats


@dataclass(frozen=True)
class Sample:
    """`distances` go from each item to each candidate, and `own_columns` says which candidate an item is."""

    distances: Distances
    own_columns: Integers
    labels: Integers
    class_weights: Floats
    n_jobs: int | None

    def is_class(self, items: Integers) -> Mask:
        is_class: Mask = self.labels[items, None] == np.arange(len(self.class_weights))
        return is_class

    def importance(self, items: Integers) -> Floats:
        return self.class_weights[self.labels[items]]

    def emphasis(self, items: Integers) -> Floats:
        """Weights with which `items`, where rare classes have more than their share, stand for the sample."""
        labels = self.labels[items]
        weights = self.importance(items) * np.bincount(self.labels)[labels] / np.bincount(labels)[labels]
        emphasis: Floats = weights / weights.mean()
        return emphasis

    def distinct(self, items: Integers) -> Integers:
        """Positions in `items`, without those that repeat an item of a closed space."""
        return np.sort(np.unique(self.own_columns[items], return_index=True)[1])

    def between(self, items: Integers, prototypes: Integers) -> Distances:
        return self.distances.select(items, self.own_columns[prototypes])


def learn_vote(
    sample: Sample, max_prototypes: int | None, max_candidates: int | None, random: np.random.Generator
) -> Learned:
    size = len(sample.labels)
    budget, allowance = max_prototypes or size, max_candidates or 2 * max(size, WHOLE_ITEMS)
    rows = sample_of_all_classes(sample.labels, size if size <= WHOLE_ITEMS else PILOT_ITEMS, random)
    candidates = rows[sample.distinct(rows)]
    if len(candidates) < 2:
        raise ValueError("A vote needs two distinct items, but the sample repeats one.")
    candidates = candidates[sample_of_all_classes(sample.labels[candidates], allowance, random)]
    block = sample.between(rows, candidates).dense(sample.n_jobs)
    ruler = Ruler.for_distances(block)
    units = ruler.measure(block)
    del block

    voters, votes, pilot = _fit_in_memory(
        sample, rows, candidates, units, sample.is_class(rows) * 1.0, random
    )
    if len(rows) == size and budget >= len(candidates):
        return _calibrated(sample, rows, candidates, ruler, voters, pilot)

    taught = (votes.T @ pilot.weights.astype(np.float32)).astype(np.float64)
    del votes
    spare = min(budget, MOST_PROTOTYPES, allowance - len(candidates))
    if spare > len(candidates):
        prototypes = _hardest_items(
            sample, rows, candidates, Vote(ruler, voters, pilot.weights), pilot, spare, random
        )
        units = ruler.measure(sample.between(rows, prototypes).dense(sample.n_jobs))
    elif budget < len(candidates):
        kept = most_telling(_nearness(sample, rows, candidates, units), taught, budget)
        prototypes, units = candidates[kept], units[kept]
    else:
        prototypes = candidates

    if len(rows) == size:
        # The pilot's scores say more than bare labels do, and have less noise.
        voters, _, final = _fit_in_memory(sample, rows, prototypes, units, taught, random)
    else:
        voters, rows, final = _fit_in_one_pass(sample, rows, prototypes, ruler, units, random)
    return _calibrated(sample, rows, prototypes, ruler, voters, final)


def _nearness(sample, rows, candidates, units):
    nearness = np.exp(-units)
    own = np.arange(len(candidates)), np.searchsorted(rows, candidates)
    nearness[own] = 0
    nearness[own] = nearness.max(axis=1)
    return nearness


def _fit_in_memory(
    sample: Sample,
    rows: Integers,
    prototypes: Integers,
    units: Floats,
    targets: Floats,
    random: np.random.Generator,
) -> tuple[Voters, Floats, Regression]:
    pair_count = min(MOST_PAIRS, PAIRS_PER_PROTOTYPE * len(prototypes))
    neighbours = max(NEIGHBOURS, len(rows) // len(prototypes))
    voters = choose_voters(units, sample.labels[prototypes], pair_count, neighbours, False, random)
    votes = voters.votes(units)
    return voters, votes, regress(Items(votes, targets, sample.is_class(rows), sample.importance(rows)))


def _hardest_items(
    sample: Sample,
    rows: Integers,
    candidates: Integers,
    vote: Vote,
    pilot: Regression,
    count: int,
    random: np.random.Generator,
) -> Integers:
    others = np.delete(np.arange(len(sample.labels)), rows)
    others = others[sample_of_all_classes(sample.labels[others], RANKED_ITEMS, random)]
    blocks = sample.between(others, candidates).map_rows(
        vote.scores, extra_cells=vote.cost, title="Choosing prototypes", n_jobs=sample.n_jobs
    )
    items, scores = np.concatenate([rows, others]), np.concatenate([pilot.left_out, *blocks])
    is_class = sample.is_class(items)
    margins = scores[is_class] - np.where(is_class, -np.inf, scores).max(axis=1)
    distinct = sample.distinct(items)
    return np.sort(items[distinct[hardest(margins[distinct], count, random)]])


def _fit_in_one_pass(
    sample: Sample,
    rows: Integers,
    prototypes: Integers,
    ruler: Ruler,
    units: Floats,
    random: np.random.Generator,
) -> tuple[Voters, Integers, Regression]:
    size, count = len(sample.labels), len(prototypes)
    blended = 3 * count > MOST_VOTERS
    pair_count = max(500, min(PAIRS_PER_PROTOTYPE * count, MOST_VOTERS - count * (1 if blended else 3)))
    neighbours = max(3, NEIGHBOURS * len(rows) // size, len(rows) // count)
    voters = choose_voters(units, sample.labels[prototypes], pair_count, neighbours, blended, random)
    votes = voters.votes(units)
    gram, with_targets = (
        each.astype(np.float64)
        for each in Moments.of(votes, sample.is_class(rows) * 1.0, sample.importance(rows))
    )
    others = np.delete(np.arange(size), rows)
    distances = sample.between(others, prototypes)
    for block in distances.map_rows(
        _moments_of,
        ruler,
        voters,
        sample.class_weights,
        by_row=[sample.labels[others]],
        block_rows=int(np.clip((1 << 23) // (count * distances.cost), 256, 2048)),
        title="Weighing the half-spaces",
        n_jobs=sample.n_jobs,
    ):
        gram += block.gram
        with_targets += block.with_targets
    some = sample_of_all_classes(sample.labels[rows], PROBE_ITEMS, random)
    probed = rows[some]
    probes = Items(
        votes[:, some], sample.is_class(probed) * 1.0, sample.is_class(probed), sample.importance(probed)
    )
    return voters, probed, regress_moments(Moments(gram, with_targets), probes, sample.emphasis(probed), -2)


def _moments_of(
    block: Floats, labels: Integers, ruler: Ruler, voters: Voters, class_weights: Floats
) -> Moments:
    targets = np.eye(len(class_weights))[labels]
    return Moments.of(voters.votes(ruler.measure(block)), targets, class_weights[labels])


def _calibrated(
    sample: Sample, rows: Integers, prototypes: Integers, ruler: Ruler, voters: Voters, fit: Regression
) -> Learned:
    sharpness, offsets = calibrate(fit.left_out, sample.is_class(rows), sample.emphasis(rows))
    weights = sharpness * fit.weights.astype(np.float64)
    weights[-1] += offsets
    return Learned(prototypes, Vote(ruler, voters, weights), leads(sharpness * fit.left_out + offsets))
