import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from tests.geometry.brute_covers import least_cover_size
from tests.geometry.brute_widths import any_distance, plain_margins
from widthwise import DistanceSpace
from widthwise.bounds import sample_width
from widthwise.certificates import covering_width
from widthwise.certificates.cells import Cells
from widthwise.certificates.labelling import LABELLING_METHODS, certify_labelling
from widthwise.certificates.methods import NotApplicableError
from widthwise.geometry.partitions import partitions

DELTA, TRIALS = 0.1, 60


def clusters(count, size):
    """Clusters of duplicates, all at distance 1 from each other."""
    cluster = np.arange(count * size) % count
    return DistanceSpace(cluster[:, None] != cluster), cluster


def coverage(method, count, size, draws, replace):
    """How often the bound is false, and its mean, for a learner that gives each cluster its majority.

    The true labels are noise, so the learner overfits, and its true error is a count over the space.
    """
    random = np.random.default_rng(0)
    space, cluster = clusters(count, size)
    truth = random.random(len(space)) < 0.5
    bounds, errors = [], []
    for _ in range(TRIALS):
        ids = random.choice(len(space), draws, replace=replace)
        labelling = (np.bincount(cluster[ids], 2.0 * truth[ids] - 1, count) > 0)[cluster]
        bounds.append(certify_labelling(space, labelling, ids, truth[ids], method, DELTA).bound)
        errors.append(np.mean(labelling != truth))
    return np.mean(np.less(bounds, errors)), np.mean(bounds)


@pytest.mark.parametrize("replace", [True, False])
def test_cells_covers_and_needs_its_union_over_markings(replace, monkeypatch):
    false, bound = coverage("cells", 50, 12, 150, replace)
    assert false <= DELTA
    assert bound < 0.7
    monkeypatch.setattr(Cells, "_log_choices", lambda self: np.log(len(self.cells) * (self.cells + 1)))
    assert coverage("cells", 50, 12, 150, replace)[0] > 3 * DELTA


def test_cells_needs_to_lose_the_items_of_mixed_cells(monkeypatch):
    def false_share():
        """A learner that recalls the sample, and is wrong everywhere else."""
        random, (space, _) = np.random.default_rng(1), clusters(2, 150)
        outcomes = []
        for _ in range(TRIALS):
            ids = random.integers(0, 300, 100)
            labelling = np.isin(np.arange(300), ids)
            bound = certify_labelling(space, labelling, ids, [True] * 100, delta=DELTA).bound
            outcomes.append(bound < 1 - labelling.mean())
        return np.mean(outcomes)

    assert false_share() <= DELTA
    plain_errors_only = property(lambda self: np.zeros_like(self.cells), lambda self, value: None)
    monkeypatch.setattr(Cells, "lost", plain_errors_only, raising=False)
    assert false_share() > 0.5


@pytest.mark.parametrize("replace", [True, False])
def test_covering_width_covers_and_needs_its_covering_number(replace, monkeypatch):
    assert coverage("covering-width", 600, 1, 150, replace)[0] <= DELTA
    monkeypatch.setattr(sample_width, "_log_functions", lambda *_: 0)
    assert coverage("covering-width", 600, 1, 150, replace)[0] > 0.5


def test_covering_width_covers_where_it_says_something():
    random, (space, cluster) = np.random.default_rng(2), clusters(10, 3)
    chance = np.where(cluster % 2, 0.95, 0.05)
    for _ in range(TRIALS):
        ids = random.integers(0, 30, 600)
        y = random.random(600) < chance[ids]
        labelling = (np.bincount(cluster[ids], 2.0 * y - 1) > 0)[cluster]
        bound = certify_labelling(space, labelling, ids, y, "covering-width", DELTA).bound
        assert np.where(labelling, 1 - chance, chance).mean() <= bound < 0.6


def test_cells_is_the_least_limit_over_the_partitions():
    random = np.random.default_rng(3)
    for _ in range(40):
        size, classes, draws = random.integers(2, 25), random.integers(2, 5), random.integers(20, 200)
        space, labelling = DistanceSpace(any_distance(random, size) - 1), random.integers(0, classes, size)
        ids = random.integers(0, size, draws)
        y = np.where(random.random(draws) < 0.9, labelling[ids], random.integers(0, classes, draws))
        seen, limits = max(2, len({*labelling, *y})), []
        for cells in partitions(space):
            marks = [set(labelling[cells == cell]) for cell in np.unique(cells)]
            count, mixed = len(marks), sum(len(mark) > 1 for mark in marks)
            lost = sum(marks[cells[item]] != {label} for item, label in zip(ids, y, strict=True))
            ways = len(partitions(space)) * (count + 1) * math.comb(count, mixed) * seen ** (count - mixed)
            limit = 1 if lost >= draws - 1 else beta.isf(0.05 / ways, lost + 1, draws - lost)
            limits.append((limit, lost / draws))
        certificate = certify_labelling(space, labelling, ids, y)
        assert (certificate.bound, certificate.sample_error) == pytest.approx(min(limits), rel=1e-7)


def test_covering_width_is_theorem_6_1_at_the_best_width():
    random = np.random.default_rng(4)
    for _ in range(25):
        points = 40 * random.integers(0, 3, 7) + random.integers(0, 12, 7)
        matrix, labelling = np.abs(points[:, None] - points), points > random.choice([5, 30, 45, 70])
        ids = random.integers(0, 7, random.choice([30, 3000]))
        y = labelling[ids] ^ (random.random(len(ids)) < 0.05)
        margins, diameter, bounds = plain_margins(matrix, labelling, ids, y), matrix.max(), []
        numbers = [least_cover_size(matrix <= radius) for radius in range(diameter // 12 + 1)]
        for width in np.arange(0.5, diameter + 0.1, 0.5):
            logs = numbers[int(width // 12)] * math.log(27 * diameter / width) + math.log(
                160 * diameter / width
            )
            bounds.append((3 * np.mean(margins < width) + 4 / len(ids) * logs, width))
        certificate = certify_labelling(DistanceSpace(matrix), labelling, ids, y, "covering-width")
        assert (certificate.unclipped, certificate.width) == pytest.approx(min(bounds), rel=1e-12)
        assert certificate.bound == min(1, certificate.unclipped)
        assert certificate.sample_error == np.mean(margins < certificate.width)


def needed_size(certificate):
    return int(re.search(r"sample of ([\d,]+) items", certificate.notes[-1])[1].replace(",", ""))


def test_a_vacuous_theorem_gives_the_sample_size_that_would_do():
    space, cluster = clusters(10, 1)

    def certify(draws):
        ids = np.arange(draws) % 10
        return certify_labelling(space, cluster % 2, ids, ids % 2, "covering-width")

    assert certify(20).unclipped > 7
    assert needed_size(certify(20)) == 153
    assert certify(152).vacuous
    assert not certify(153).vacuous


def test_vacuous_cells_give_a_sample_size_that_would_do():
    space, cluster = clusters(200, 1)
    labelling = cluster % 2
    few = certify_labelling(space, labelling, [0], [0])
    assert few.vacuous
    ids = np.arange(needed_size(few)) % 200
    assert not certify_labelling(space, labelling, ids, labelling[ids]).vacuous


@pytest.mark.parametrize("method", LABELLING_METHODS)
def test_no_sample_size_saves_a_wrong_labelling(method):
    space, cluster = clusters(2, 5)
    certificate = certify_labelling(space, cluster, range(10), 1 - cluster, method)
    assert certificate.vacuous
    assert "no sample" in str(certificate)


def hub_and_leaves(to_hub):
    """Theorem 6.1 is false here, though one ball of radius 1 holds every item."""
    matrix = 12 * (1 - np.eye(135))
    matrix[0, 1:], matrix[1:, 0] = to_hub, 1
    return matrix


@pytest.mark.parametrize(
    ("matrix", "classes", "message"),
    [
        (hub_and_leaves(1), 2, "triangle inequality fails.*closure"),
        (hub_and_leaves(12), 2, "not symmetric"),
        (2 - np.eye(3), 2, "diagonal"),
        (np.zeros((3, 3)), 2, "every distance is zero"),
        (1 - np.eye(3), 3, "two classes, but there are 3"),
    ],
)
def test_only_cells_applies_without_the_theorems_conditions(matrix, classes, message):
    space, labelling = DistanceSpace(matrix), np.arange(len(matrix)) % classes
    with pytest.raises(NotApplicableError, match=message):
        certify_labelling(space, labelling, [0, 1], [0, 1], "covering-width")
    assert certify_labelling(space, labelling, [0, 1], [0, 1]).method == "cells"


def test_triangles_are_audited_last_and_a_sample_of_them_confirms_nothing(monkeypatch):
    monkeypatch.setattr(covering_width, "SAMPLED_ITEMS", 3)
    monkeypatch.setattr("widthwise.space.audit.SAMPLED_ITEMS", 3)
    audit = DistanceSpace.audit

    def audits_before_refusing(matrix):
        asked = set()

        def spy(space, triangles, **options):
            asked.add(triangles)
            return audit(space, triangles, **options)

        monkeypatch.setattr(DistanceSpace, "audit", spy)
        with pytest.raises(NotApplicableError):
            certify_labelling(DistanceSpace(matrix), np.arange(len(matrix)) % 2, [0], [0], "covering-width")
        return asked

    one_bad_pair = 1 - np.eye(50)
    one_bad_pair[0, 1] = one_bad_pair[1, 0] = 3
    assert audits_before_refusing(hub_and_leaves(12)) == {"none"}
    assert audits_before_refusing(np.subtract.outer(range(50), range(50)) ** 2) == {"none", "sample"}
    assert audits_before_refusing(one_bad_pair) == {"none", "sample", "all"}


def test_a_width_within_the_forgiven_round_off_is_not_used():
    """The hub and leaves again, so small beside a far item that the audit lets them pass."""
    matrix = np.pad(1e-13 * hub_and_leaves(1), (0, 1), constant_values=1)
    matrix[-1, -1] = 0
    ids = np.arange(1, 69).repeat(50)
    labelling = np.arange(136) < 69
    certificate = certify_labelling(DistanceSpace(matrix), labelling, ids, labelling[ids], "covering-width")
    assert certificate.vacuous


@pytest.mark.parametrize("method", LABELLING_METHODS)
def test_ids_and_text_labels_change_nothing(method):
    plain, cluster = clusters(2, 100)
    names = pd.Index([f"item {position}" for position in range(200)])
    labelling = pd.Series(np.array(["no", "yes"])[cluster], names)
    named = certify_labelling(
        DistanceSpace(plain.matrix, names), labelling[::-1], names[:150], labelling[149::-1], method
    )
    assert named == certify_labelling(plain, cluster, range(150), cluster[:150], method)
    assert named.bound < 0.4
    assert "no class exists beyond those seen" in named.assumptions


def test_another_method_and_a_bad_delta_are_refused():
    space, cluster = clusters(2, 1)
    with pytest.raises(NotApplicableError, match="cells, covering-width"):
        certify_labelling(space, cluster, [0], [0], "holdout")
    with pytest.raises(ValueError, match="delta"):
        certify_labelling(space, cluster, [0], [0], delta=0)
