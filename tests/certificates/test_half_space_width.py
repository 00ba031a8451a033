import dataclasses
import math
import re

import numpy as np
import pytest

from tests.geometry.half_spaces.brute_force import levels_of, matrix_f, small_spaces, space_of
from widthwise import DistanceSpace
from widthwise.certificates import half_space_width as module
from widthwise.certificates.half_space_width import half_space_width
from widthwise.certificates.methods import NotApplicableError
from widthwise.geometry import dimension_bound, epsilon_curve
from widthwise.geometry.half_spaces.rank_bounds import BOUND_ON_C, PLAIN_COUNT

PAIR = DistanceSpace([[0, 1], [1, 0]])


def failures_on_noise(trials=100, size=40_000, delta=0.05):
    """How often the certificate of the best half-space on coin-flip labels is below its true error, 1/2."""
    random = np.random.default_rng(0)
    space = DistanceSpace(random.permuted(np.tile(np.arange(100), (100, 1)), axis=1))
    matrix = matrix_f(space)
    signs, failures = np.sign(matrix), 0
    for _ in range(trials):
        counts = random.multinomial(size, np.full(200, 1 / 200))
        widths = matrix[:, np.argmax((counts[:100] - counts[100:]) @ signs)]
        certificate = half_space_width(space, np.append(widths, -widths).repeat(counts)).certificate(delta)
        assert not certificate.vacuous
        failures += certificate.bound < 0.5
    return failures


def test_coverage():
    assert failures_on_noise() <= 5


def test_coverage_fails_without_the_union_over_half_spaces(monkeypatch):
    """The theorem's constant 32 alone pays for any feasible union, so it has to go as well."""

    def for_one_classifier(size, dimensions, widths, *, delta, **_):
        return np.full(len(widths), math.sqrt(math.log(1 / delta) / (2 * size)))

    monkeypatch.setattr(module, "half_space_epsilon", for_one_classifier)
    assert failures_on_noise() > 50


def test_a_certificate_worked_by_hand():
    certificate = half_space_width(PAIR, np.repeat([1.0, -1.0], [9000, 1000])).certificate(0.05)
    epsilon = math.sqrt(32 / 10_000 * (math.log(2 * math.e * 10_000) + math.log(8 / 0.05)))
    assert certificate.bound == certificate.unclipped == pytest.approx(0.1 + epsilon)
    assert (certificate.method, certificate.width) == ("half-space-width", 1)
    assert (certificate.sample_error, certificate.sample_size, certificate.delta) == (0.1, 10_000, 0.05)
    assert len(certificate.assumptions) == 3
    assert "at most 32.7%" in str(certificate)


@pytest.mark.parametrize("size", [20, 5000])
def test_the_bound_is_the_infimum_of_the_theorem_over_all_widths(size):
    random = np.random.default_rng(size)
    for space in small_spaces(sizes=[4, 7]):
        matrix = matrix_f(space)
        margins = random.choice(np.abs(matrix[:, 1]), size) * random.choice([1, -1], size, p=[0.9, 0.1])
        levels = levels_of(matrix)[0]
        widths = np.concatenate([levels, levels * (1 - 1e-12), levels / 2])
        evidence = half_space_width(space, margins)
        for delta in 0.5, 1e-6:
            bounds = (margins <= widths[:, None]).mean(axis=1) + epsilon_curve(
                space, widths, size, delta
            ).values
            certificate = evidence.certificate(delta)
            assert certificate.unclipped == pytest.approx(bounds.min(), rel=1e-9)
            assert certificate.sample_error == np.mean(margins < certificate.width)


def test_a_vacuous_bound_names_the_least_sample_that_would_do():
    certificate = half_space_width(PAIR, np.ones(10)).certificate(0.05)
    assert certificate.bound == 1 < certificate.unclipped
    needed = int(re.search(r"sample of (\d+) items", str(certificate))[1])
    assert half_space_width(PAIR, np.ones(needed - 1)).certificate(0.05).vacuous
    assert not half_space_width(PAIR, np.ones(needed)).certificate(0.05).vacuous


def test_no_sample_helps_without_a_positive_margin():
    certificate = half_space_width(PAIR, np.array([0.0, -1.0])).certificate(0.05)
    assert certificate.sample_error == 1
    assert "no sample size" in str(certificate)


def test_a_large_space_errs_on_the_safe_side_and_says_so(monkeypatch):
    space = space_of("points", 300)
    near, far = np.unravel_index(space.matrix.argmax(), space.matrix.shape)
    margins = np.abs(space.matrix[:, far] - space.matrix[:, near])
    every = half_space_width(space, margins)
    assert np.array_equal(every.dimensions, dimension_bound(space, every.widths).values)
    assert every.certificate(0.05).notes[-2:] == (PLAIN_COUNT, BOUND_ON_C)
    monkeypatch.setattr(module, "COUNTING_CELLS", 0)
    some = half_space_width(space, margins)
    assert (some.dimensions >= every.dimensions).all()
    assert (some.dimensions > every.dimensions).any()
    assert "counted at 8 widths" in str(some.certificate(0.05))


def test_the_evidence_holds_only_numbers_text_and_arrays():
    evidence = half_space_width(space_of("grid", 9), np.ones(1000))
    for value in dataclasses.astuple(evidence):
        assert type(value) in (int, float, tuple) or value.shape == (2,)


@pytest.mark.parametrize("margins", [[], [np.nan], [2.0], [-np.inf]])
def test_margins_that_no_half_space_has_are_refused(margins):
    with pytest.raises(ValueError, match="margins of a half-space of this space"):
        half_space_width(PAIR, np.array(margins))


def test_other_refusals():
    with pytest.raises(NotApplicableError, match="equally far"):
        half_space_width(DistanceSpace(np.zeros((3, 3))), np.zeros(3))
    with pytest.raises(ValueError, match="delta"):
        half_space_width(PAIR, np.ones(3)).certificate(1)
