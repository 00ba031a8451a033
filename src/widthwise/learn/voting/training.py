"""Learn a vote.

A pilot vote is fitted in memory, on all the items if they are few enough. Where it is not already the answer,
it chooses the prototypes, and a second vote is fitted on those alone: in memory, or in one pass.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from widthwise._types import Floats, Integers
from widthwise.learn.voting.calibration import Calibration, calibrate
from widthwise.learn.voting.ridge import Items, Moments, Regression, regress, regress_moments
from widthwise.learn.voting.rule import Vote, leads
from widthwise.learn.voting.sample import Sample
from widthwise.learn.voting.selection import hardest, most_telling, nearness_to_others
from widthwise.learn.voting.voters import FADES, Ruler, Voters, choose_voters

WHOLE_ITEMS = 5000  # Up to here the pilot takes every item, and
PILOT_ITEMS = 2000  # beyond it so many.
MOST_PAIRS = 4000
NEIGHBOURS = 40

# A pass takes, for each item, the square of the number of voters.
MOST_PROTOTYPES = 4000
MOST_VOTERS = 4500
RANKED_ITEMS = 20_000
PROBE_ITEMS = 1000


class Learned(NamedTuple):
    """`prototypes` are positions in the sample. `widths` are those of items left out of the fit."""

    prototypes: Integers
    vote: Vote
    widths: Floats


class _Fit(NamedTuple):
    voters: Voters
    items: Items
    regression: Regression

    def calibration(self) -> Calibration:
        return calibrate(self.regression.left_out, self.items.is_class, self.items.emphasis)


def learn_vote(
    sample: Sample,
    max_prototypes: int | None,
    max_candidates: int | None,
    random: np.random.Generator,
    n_jobs: int | None,
) -> Learned:
    """At most `max_candidates` distances are computed for any item."""
    budget = max_prototypes or len(sample)
    allowance = max_candidates or max(WHOLE_ITEMS, PILOT_ITEMS + MOST_PROTOTYPES)
    is_whole = len(sample) <= WHOLE_ITEMS
    rows = sample.some(np.arange(len(sample)), WHOLE_ITEMS if is_whole else PILOT_ITEMS, random)
    prototypes = rows[sample.distinct(rows)]
    if len(prototypes) < 2:
        raise ValueError("A vote needs two distinct items, but the sample only repeats one.")
    prototypes = prototypes[sample.some(prototypes, allowance, random)]
    block = sample.between(rows, prototypes).dense(n_jobs)
    fitter = _Fitter(sample, rows, Ruler.for_distances(block), random, n_jobs)
    units = fitter.ruler.measure(block)
    del block

    pilot = fitter.in_memory(units)
    if is_whole and budget >= len(prototypes):
        return fitter.finish(prototypes, pilot, pilot.calibration())

    # The pilot's scores say more than bare labels do, and have less noise.
    scores = pilot.items.scores(pilot.regression.weights)
    affordable = min(budget, MOST_PROTOTYPES, allowance - len(prototypes))
    if budget < len(prototypes):
        kept = most_telling(nearness_to_others(units, np.searchsorted(rows, prototypes)), scores, budget)
        prototypes, units = prototypes[kept], units[kept]
    elif affordable > len(prototypes):
        prototypes = fitter.hardest_items(prototypes, pilot, affordable)
        units = fitter.ruler.measure(sample.between(rows, prototypes).dense(n_jobs))

    if is_whole:
        # Leaving an item out does not undo its part in choosing prototypes, so the pilot calibrates.
        return fitter.finish(prototypes, fitter.in_memory(units, scores), pilot.calibration())
    del pilot
    final = fitter.in_one_pass(prototypes, units)
    return fitter.finish(prototypes, final, final.calibration())


@dataclass(frozen=True)
class _Fitter:
    """`rows` are the pilot's items, and each `units` holds their distances to some prototypes."""

    sample: Sample
    rows: Integers
    ruler: Ruler
    random: np.random.Generator
    n_jobs: int | None

    @property
    def other_rows(self) -> Integers:
        return np.delete(np.arange(len(self.sample)), self.rows)

    def in_memory(self, units: Floats, targets: Floats | None = None) -> _Fit:
        neighbours = max(NEIGHBOURS, len(self.rows) // len(units))
        voters = choose_voters(units, min(MOST_PAIRS, 32 * len(units)), neighbours, False, self.random)
        items = self.sample.for_regression(self.rows, voters.votes(units), targets)
        return _Fit(voters, items, regress(items))

    def hardest_items(self, candidates: Integers, pilot: _Fit, count: int) -> Integers:
        others = self.other_rows
        others = others[self.sample.some(others, RANKED_ITEMS, self.random)]
        vote = Vote(self.ruler, pilot.voters, pilot.regression.weights)
        blocks = self.sample.between(others, candidates).map_rows(
            vote.scores, extra_cells=vote.cost, title="Choosing prototypes", n_jobs=self.n_jobs
        )
        items, scores = np.append(self.rows, others), np.vstack([pilot.regression.left_out, *blocks])
        distinct = self.sample.distinct(items)
        items, scores = items[distinct], scores[distinct]
        return np.sort(items[hardest(scores, self.sample.is_class(items), count, self.random)])

    def in_one_pass(self, prototypes: Integers, units: Floats) -> _Fit:
        sample, rows, count = self.sample, self.rows, len(prototypes)
        blended = (FADES + 1) * count > MOST_VOTERS
        pair_count = min(8 * count, MOST_VOTERS - count * (1 if blended else FADES), MOST_VOTERS // 3)
        neighbours = max(NEIGHBOURS * len(rows) // len(sample), len(rows) // count, 3)
        voters = choose_voters(units, pair_count, neighbours, blended, self.random)
        votes = voters.votes(units)
        known = votes, sample.is_class(rows), sample.class_weights[sample.labels[rows]]
        gram, with_targets = (each.astype(np.float64) for each in Moments.of(*known))

        others = self.other_rows
        distances = sample.between(others, prototypes)
        for block in distances.map_rows(
            _moments_of,
            self.ruler,
            voters,
            sample.class_weights,
            by_row=[sample.labels[others]],
            # However few its items, a block returns a whole Gram matrix.
            block_rows=int(np.clip((1 << 23) // (count * distances.cost), 256, 2048)),
            title="Weighing the half-spaces",
            n_jobs=self.n_jobs,
        ):
            gram += block.gram
            with_targets += block.with_targets
        some = sample.some(rows, PROBE_ITEMS, self.random)
        probes = sample.for_regression(rows[some], votes[:, some])
        return _Fit(
            voters,
            probes,
            regress_moments(Moments(gram, with_targets), probes, first_power=-3 if blended else 0),
        )

    def finish(self, prototypes: Integers, fit: _Fit, calibration: Calibration) -> Learned:
        weights = calibration.sharpness * fit.regression.weights.astype(np.float64)
        weights[-1] += calibration.offsets
        widths = leads(calibration.sharpness * fit.regression.left_out + calibration.offsets)
        return Learned(prototypes, Vote(self.ruler, fit.voters, weights), widths)


def _moments_of(block: Floats, labels: Integers, ruler: Ruler, voters: Voters, weights: Floats) -> Moments:
    is_class = labels[:, None] == np.arange(len(weights))
    return Moments.of(voters.votes(ruler.measure(block)), is_class, weights[labels])
