"""The examples and the docs' code blocks run, and their links and names are real."""

import os
import re
import runpy
import subprocess
import sysconfig
from pathlib import Path

import pytest

import widthwise
from widthwise.space.named import NAMED_METRICS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_an_example_prints_a_certificate(example, capsys):
    runpy.run_path(str(example), run_name="__main__")
    assert "confidence, at most" in capsys.readouterr().out


@each_page
def test_code_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```$", text_of(page), re.DOTALL | re.MULTILINE):
        assert language in ("python", "sh", "text")
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            subprocess.run(["sh", "-ec", code], check=True)


@each_page
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_public_name_metric_and_page_is_listed():
    assert [name for name in widthwise.__all__ if f"`{name}" not in text_of(ROOT / "docs/api.md")] == []
    assert [name for name in NAMED_METRICS if f"`{name}`" not in text_of(ROOT / "docs/metrics.md")] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text_of(PAGES[0])] == []
