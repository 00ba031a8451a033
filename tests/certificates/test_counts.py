import math

import numpy as np
import pytest
from scipy.stats import beta

from widthwise import CertifiedClassifier, DistanceSpace, HalfSpaceClassifier, certify
from widthwise.bounds import hypergeometric_upper_limit
from widthwise.certificates import half_space
from widthwise.certificates.holdout import certify_groups

MARGINS = np.array([-1, 0, 0, -2, *[1.0] * 46])


def test_compression_leaves_out_its_prototypes_and_counts_ties():
    certificate = half_space.compression(MARGINS, np.array([0, 9])).certificate(0.05)
    assert certificate.bound == pytest.approx(beta.isf(0.05 / (50 * 49), 3 + 1, 48 - 3))
    assert "no class exists beyond those seen" in certificate.assumptions


def test_finite_class_and_pool_pay_for_every_pair_of_the_space():
    level = 0.05 / (300 * 299)
    bound = half_space.finite_class(MARGINS, 300).certificate(0.05).bound
    assert bound == pytest.approx(beta.isf(level, 4 + 1, 50 - 4))
    wrong = hypergeometric_upper_limit(4, 50, 300, math.log(level))
    assert half_space.pool(MARGINS, np.arange(50), 300).certificate(0.05).bound == (wrong - 4) / 250


def test_a_closed_holdout_speaks_of_the_items_that_it_was_drawn_from():
    points = np.random.default_rng(0).normal(size=(100, 2))
    labels = points.sum(axis=1) + np.resize([1, -1], 100) > 0
    model = CertifiedClassifier(HalfSpaceClassifier(DistanceSpace.from_items(points)), random_state=0)
    model.fit(np.arange(80), labels[:80])
    errors = int(model.holdout_errors_.sum())
    wrong = hypergeometric_upper_limit(errors, 20, 100 - 60, math.log(0.05))
    assert model.certificate("pool").bound == (wrong - errors) / 20
    assert "outside the fitted part" in model.certificate().population
    model.fit(np.arange(80) % 79, labels[np.arange(80) % 79])
    assert "drawn from the space" in model.certificate().population


def test_without_replacement_one_right_answer_proves_nothing():
    assert half_space.finite_class(np.array([1.0, -1, -1]), 3).certificate(0.05).vacuous
    model = CertifiedClassifier(HalfSpaceClassifier(DistanceSpace(1 - np.eye(9))), 0.1, random_state=0)
    model.fit(np.arange(8), np.arange(8) > 5)
    assert (model.certificate().sample_size, model.certificate().sample_error) == (1, 0)
    assert model.certificate().vacuous


def test_fresh_groups_count_once_each():
    groups = np.arange(200) // 5
    certificate = certify_groups(groups < 4, groups, 0.05)
    assert certificate.bound == pytest.approx(beta.isf(0.05, 4 + 1, 40 - 4))


@pytest.mark.parametrize("size", [7, 100, 2993, 10**5])
def test_a_printed_bound_is_rounded_up(size):
    certificate = certify(np.zeros(size), np.zeros(size))
    printed = float(str(certificate).split("at most ")[1].split("%")[0]) / 100
    assert certificate.bound <= printed < 1.1 * certificate.bound


def test_no_delta_is_printed_as_certainty():
    assert certify([0], [0], 1e-40).confidence == f"99.{'9' * 38}%"
