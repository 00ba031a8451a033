"""Weights for the voters: ridge regression on the classes, with the penalty that leave-one-out likes best.

NumPy and SciPy each bring a BLAS whose idle threads spin, and taking turns between them halves the speed. So
the products between factorisations are SciPy's too.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import sgemm, ssyrk, strmm, strsm
from scipy.linalg.lapack import spotrf, spotrs, strtri

from widthwise._parallel import row_blocks
from widthwise._types import Array, Floats, Mask

# Penalties are powers of STEP. The voters' variances add up to about 3, whatever the data.
STEP = 4.0
LEAST_POWER = -7
UNBROKEN_STEPS = 1 << 36  # Under a second of BLAS, which does not hear Ctrl-C.


class Regression(NamedTuple):
    """`weights` has a row for each voter. `left_out` is what each item would score had it been left out."""

    weights: Floats
    left_out: Floats


class Items(NamedTuple):
    """Their `votes` (a column each), the scores to aim at, and which class each is of.

    `importance` is an item's weight in the fit. `emphasis` lets these items, among which rare classes may
    have more than their share, stand for the whole sample.
    """

    votes: Floats
    targets: Floats
    is_class: Mask
    importance: Floats
    emphasis: Floats

    def scores(self, weights: Floats) -> Floats:
        scores: Floats = sgemm(1, self.votes.T, weights)
        return scores


class Moments(NamedTuple):
    """All that ridge regression needs of some items. Those of several blocks add up."""

    gram: Floats
    with_targets: Floats

    @classmethod
    def of(cls, votes: Floats, targets: Array, importance: Floats) -> "Moments":
        votes, targets = _weighted(votes, targets, importance)
        return cls(votes @ votes.T, votes @ targets)  # Unlike SciPy, NumPy lets other threads run meanwhile.


def regress(items: Items) -> Regression:
    """On items that are all in memory, through the smaller of the two Gram matrices."""
    if len(items.targets) > len(items.votes):
        return regress_moments(Moments.of(items.votes, items.targets, items.importance), items)
    votes, targets = _weighted(items.votes, items.targets, items.importance)
    gram = np.zeros((len(targets), len(targets)), dtype=np.float32, order="F")
    for rows in row_blocks(len(votes), gram.size, UNBROKEN_STEPS):
        gram = ssyrk(1, votes[rows].T, beta=1, c=gram, lower=True, overwrite_c=True)

    def solve(penalty: float) -> Regression:
        inverse, _ = strtri(_factor(gram, penalty), lower=True, overwrite_c=True)
        shares = strmm(1, inverse, strmm(1, inverse, targets, lower=True), lower=True, trans_a=True)
        misses = shares / (np.einsum("ij,ij->j", inverse, inverse) * np.sqrt(items.importance))[:, None]
        return Regression(shares, items.targets - misses)

    shares, left_out = _best_penalty(solve, items, first_power=0)
    return Regression(sgemm(1, votes.T, shares, trans_a=True), left_out)


def regress_moments(moments: Moments, probes: Items, first_power: int = 0) -> Regression:
    """On the items behind `moments`. `probes` are some of them, on which the penalty is chosen."""

    def solve(penalty: float) -> Regression:
        factor = _factor(moments.gram.T, penalty)
        weights, _ = spotrs(factor, moments.with_targets, lower=True)
        whitened = strsm(1, factor, probes.votes.T, side=True, lower=True, trans_a=True)
        leverage = np.einsum("ij,ij->i", whitened, whitened) * probes.importance
        misses = (probes.targets - probes.scores(weights)) / np.maximum(1 - leverage, 1e-6)[:, None]
        return Regression(weights, probes.targets - misses)

    return _best_penalty(solve, probes, first_power)


def _weighted(votes: Floats, targets: Array, importance: Floats) -> tuple[Floats, Floats]:
    roots = np.sqrt(importance).astype(np.float32)
    return votes if (roots == 1).all() else votes * roots, targets.astype(np.float32) * roots[:, None]


def _factor(gram: Floats, penalty: float) -> Floats:
    shifted = gram.astype(np.float32, order="F")
    shifted[np.diag_indices(len(gram))] += penalty
    factor: Floats
    factor, failed = spotrf(shifted, lower=True, overwrite_a=True)
    if failed:  # The penalty is below the Gram matrix's round-off.
        raise np.linalg.LinAlgError
    return factor


def _best_penalty(solve: Callable[[float], Regression], probes: Items, first_power: int) -> Regression:
    """Walk downhill. A score past its target, on the right side, is no fault."""

    @cache
    def attempt(power: int) -> tuple[float, Regression | None]:
        try:
            found = solve(STEP**power)
        except np.linalg.LinAlgError:
            return np.inf, None
        shortfalls = np.maximum(np.where(probes.is_class, 1 - found.left_out, found.left_out), 0)
        return float(np.einsum("i,ij,ij", probes.emphasis, shortfalls, shortfalls)), found

    # Among a handful of items, leaving one out would always advise ignoring the distances.
    greatest = int(np.floor(np.log(len(probes.targets) / 4) / np.log(STEP)))
    power = min(first_power, greatest)
    while attempt(power)[1] is None:
        power += 1
    for step in (-1, 1):
        while LEAST_POWER <= power + step <= greatest and attempt(power + step)[0] < attempt(power)[0]:
            power += step
    found = attempt(power)[1]
    assert found is not None
    return found
