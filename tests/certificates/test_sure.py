import numpy as np
import pytest
from scipy.stats import binom

from widthwise.certificates.counts import ErrorCount
from widthwise.certificates.sure import SureEvidence, plan_tests

EVEN = np.linspace(0, 1, 11)


def evidence(widths, wrong, deciles=EVEN):
    holdout = ErrorCount("holdout", int(wrong.sum()), len(wrong), "new items", ("the draws are fair",))
    return SureEvidence(holdout, widths, wrong, deciles)


@pytest.mark.parametrize("size", [1, 30, 750, 10**6])
@pytest.mark.parametrize(("target", "delta"), [(0.02, 0.05), (0.9, 0.9), (1e-9, 0.05), (0.3, 5e-324)])
def test_a_plan_shares_out_delta_among_short_thresholds_that_fall_to_zero(size, target, delta):
    widths, parts = plan_tests(np.pi * EVEN**3, size, target, delta)
    assert parts.sum() == pytest.approx(1)
    assert (parts > 0).all()
    assert (np.diff(widths) < 0).all()
    assert widths[-1] == 0
    assert len(widths) < 500
    assert [float(f"{width:g}") for width in widths] == widths.tolist()


def test_delta_is_handed_on_by_a_pass_and_lost_by_a_failure():
    random, found = np.random.default_rng(0), set()
    for _ in range(40):
        widths = random.random(200).round(1)
        wrong = random.random(200) < 0.4 * (1 - widths) + 0.05
        level, least = 0, None
        for width, part in zip(*plan_tests(EVEN, 200, 0.25, 0.1), strict=True):
            level += 0.1 * part
            if binom.cdf(wrong[widths >= width].sum(), np.sum(widths >= width), 0.25) <= level:
                least = width
            else:
                level = 0
        sure = evidence(widths, wrong).sure_width(0.25, 0.1)
        assert (sure and sure.width) == least
        found.add(least)
    assert len(found) > 5


def test_a_few_hundred_faultless_answers_are_enough_for_two_percent():
    """They would not be if delta were spread evenly over many thresholds."""
    widths = np.linspace(0, 1, 500)
    sure = evidence(widths, widths < 0.5).sure_width(0.02, 0.05)
    assert 0.35 < sure.share == np.mean(widths >= sure.width) <= 0.5


def test_a_threshold_keeps_the_widths_that_tie_at_it():
    widths = np.repeat([2 / 3, 0], 300)
    sure = evidence(widths, widths == 0, np.quantile(widths, EVEN)).sure_width(0.05, 0.05)
    assert sure.share == 0.5
    assert plan_tests(np.full(11, 2 / 3), 600, 0.05, 0.05)[0].tolist() == [0.6666, 0]


def test_the_sentence_names_its_items_and_its_condition():
    sure = evidence(np.ones(100), np.zeros(100, bool)).sure_width(0.05, 0.05)
    assert str(sure) == (
        "On new items with width 0 or more (100% of those held out), the error is at most 5%, with 95% "
        "confidence, provided that the draws are fair."
    )
