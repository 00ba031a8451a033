import html
import re

import matplotlib
import numpy as np
import pytest

from tests.report.samples import outcome_of
from widthwise import DistanceSpace
from widthwise._text import percent_at_most
from widthwise.report import outcome as outcome_module
from widthwise.report.fit_page import fit_page
from widthwise.report.inspect_page import inspect_page
from widthwise.report.inspection import Inspection


def sections(page):
    """The words of each section, by its id."""
    found = re.findall(r'<section[^>]* id="([^"]+)">(.*?)</section>', page, re.DOTALL)
    return {name: " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split()) for name, body in found}


def test_an_open_fit_with_a_holdout():
    outcome = outcome_of(target_error=0.4)
    said = sections(fit_page(outcome, "data.csv"))
    assert list(said)[:6] == ["certificate", "class-errors", "map", "margins", "share", "least-sure"]
    assert said["certificate"].startswith(outcome.certificate.claim)
    assert all(each in said["certificate"] for each in outcome.certificate.assumptions)
    assert f"baseline {outcome.model.baseline_error_:.1%}" in said["certificate"]
    assert f"{outcome.model.holdout_errors_.sum()} of 25 held-out items" in said["certificate"]
    assert str(outcome.sure) in said["share"]
    assert f"Width {outcome.predictions['width'].idxmin()} " in said["least-sure"]
    assert "need the closed setting" in said["bounds"]
    for each in outcome.model.class_certificates().values():
        assert percent_at_most(each.bound) in said["class-table"]


def test_a_closed_fit_has_the_papers_bounds_and_calls_its_measurements_flattering():
    outcome = outcome_of(size=40, labelled=40, closed=True)
    said = sections(fit_page(outcome, "data.csv"))
    for method in ("finite-class", "half-space-width", "cells", "covering-width"):
        assert str(outcome.model.certificate(method)) in said["bounds"]
    assert "Left out" not in said["bounds"]
    assert "flatters" in said["certificate"]
    assert "certified at" not in said["class-errors"]


def test_what_is_left_out_is_said(monkeypatch):
    monkeypatch.setattr(outcome_module, "_MOST_PREDICTIONS", 60)
    classes = [f"class {number}" for number in range(50)]
    outcome = outcome_of(classes, 1100, 100, model="max-width", min_width=0.1, closed=True, target_error=0.01)
    said = sections(fit_page(outcome, "data.csv"))
    assert "does not show that the model beats the baseline" in said["certificate"]
    assert "Only the 20 classes with the most errors" in said["class-errors"]
    assert "1,000 of the 1,100 items" in said["map"]
    assert "other classes" in said["map"]
    assert "No width is certified" in said["share"]
    assert "a random 60 of the 1,000 items without a label" in said["least-sure"]
    assert "is for --model half-space" in said["bounds"]
    assert "needs two classes" in said["bounds"]


def test_a_vote_with_a_budget():
    outcome = outcome_of(("a", "b", "c"), model="vote", max_prototypes=6)
    said = sections(fit_page(outcome, "data.csv"))
    assert "has no unit" in said["margins"]
    assert f"among {len(outcome.prototypes)} prototypes" in said["model"]


def test_slow_predictions_are_left_out_unless_they_are_at_hand(monkeypatch):
    monkeypatch.setattr(outcome_module, "affordable_pairs", lambda distances: 10)
    outcome = outcome_of()
    assert "without a label are left out" in sections(fit_page(outcome, "data.csv"))["least-sure"]
    assert len(outcome.predictions) == len(outcome.some_predictions()) == 20


def test_a_vacuous_certificate_is_no_number_and_settings_change_nothing():
    outcome = outcome_of(size=2, labelled=2)
    page = fit_page(outcome, "data.csv")
    assert "Certified error no bound" in sections(page)["certificate"]
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40}):
        assert fit_page(outcome, "data.csv") == page
        assert matplotlib.rcParams["font.size"] == 40


@pytest.mark.parametrize(
    ("matrix", "figures", "words"),
    [
        ([[0]], 0, "Left out. There is only one item."),
        (np.zeros((3, 3)), 2, "Left out. Each item is equally far"),
        ([[0, 1e305], [1e305, 0]], 0, "too large to draw"),
        ([[0, 1e-300], [1e-300, 0]], 3, "are a metric"),
        ([[4, -1, 2], [3, 1, 7], [0, 9, 2]], 3, "The density bounds are left out"),
    ],
)
def test_odd_spaces_get_a_page(matrix, figures, words):
    page = inspect_page(Inspection(DistanceSpace(matrix), len(matrix), "all"), "data.csv")
    assert page.count("<svg") == figures
    assert words in " ".join(sections(page).values())


def test_a_sampled_inspection_says_so_in_every_section():
    said = sections(inspect_page(Inspection(DistanceSpace([1, 2, 3]), 9000, "all"), "data.csv"))
    assert (said["audit"].count("Not confirmed"), said["audit"].count("Holds")) == (5, 0)
    for name in ("distances", "covers", "ranks"):
        assert "a random sample of 3 of the 9,000 items" in said[name]
