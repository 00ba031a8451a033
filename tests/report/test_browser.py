import shutil

import numpy as np
import pytest

from tests.report.chromium import new_tab
from tests.report.samples import HOSTILE, blobs, outcome_of
from widthwise import DistanceSpace
from widthwise.report.fit_page import fit_page
from widthwise.report.inspect_page import inspect_page
from widthwise.report.inspection import Inspection

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on the PATH")

SCRIPT, IMAGE = "<script>", "<img src=absent.png>"
PHONE, DESK = 360, 1100
FIGURES = """[...document.querySelectorAll("figure svg")].map(svg => {
    const box = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")];
    const inside = of => of.left > box.left - 2 && of.right < box.right + 2 && of.bottom < box.bottom + 2;
    const sizes = texts.map(t => parseFloat(getComputedStyle(t).fontSize) * svg.getScreenCTM().a);
    return {
        label: svg.ariaLabel,
        width: box.width,
        smallestText: Math.min(...sizes),
        cutOff: texts.filter(t => !inside(t.getBoundingClientRect())).map(t => t.textContent),
    };
})"""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with new_tab(CHROMIUM, tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    outcome = outcome_of(HOSTILE, prefix=SCRIPT + IMAGE, model="max-width", min_width=0.1)
    points = blobs([0, 1], 30)[0]
    space = DistanceSpace.from_items(np.vstack([points[0], points]), ids=[SCRIPT, IMAGE, *range(29)])
    (folder / "fit.html").write_text(fit_page(outcome, f"</title>{SCRIPT}"), encoding="utf-8")
    (folder / "inspect.html").write_text(inspect_page(Inspection(space, 31, "all"), "data"), encoding="utf-8")
    return folder


@pytest.mark.parametrize("width", [PHONE, DESK])
@pytest.mark.parametrize(("name", "count"), [("fit.html", 5), ("inspect.html", 3)])
def test_a_page_shows_readable_figures_and_asks_for_nothing(tab, pages, name, count, width):
    tab.open(pages / name, width)
    figures = tab.evaluate(FIGURES)
    assert len({each["label"] for each in figures}) == count
    assert min(each["width"] for each in figures) > 300
    assert min(each["smallestText"] for each in figures) >= 10
    assert [text for each in figures for text in each["cutOff"]] == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert (tab.requests, tab.complaints) == ([(pages / name).as_uri()], [])


@pytest.mark.parametrize(("name", "section"), [("fit.html", "least-sure"), ("inspect.html", "audit")])
def test_ids_are_shown_as_text(tab, pages, name, section):
    tab.open(pages / name, DESK)
    shown = tab.evaluate(f"document.getElementById('{section}').innerText")
    assert SCRIPT in shown
    assert IMAGE in shown
    assert tab.evaluate("document.querySelectorAll('script, img').length") == 0


def test_labels_are_shown_as_text_in_a_figure(tab, pages):
    tab.open(pages / "fit.html", DESK)
    legend = tab.evaluate("[...document.querySelectorAll('#map text')].map(text => text.textContent)")
    assert {r"$\frac{a$", "_hidden", r"猫\u202e"} <= set(legend)
    assert any(text.endswith("</script>") for text in legend)


def test_a_request_would_have_been_noticed(tab, pages):
    page = (pages / "inspect.html").read_text(encoding="utf-8")
    (pages / "leaky.html").write_text(page.replace("<main>", f"<main>{IMAGE}"), encoding="utf-8")
    tab.open(pages / "leaky.html", DESK)
    tab.evaluate("0")
    assert (pages / "absent.png").as_uri() in tab.requests
    assert "Content Security Policy" in tab.complaints[0]
