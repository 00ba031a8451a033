import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from widthwise.cli import app
from widthwise.report import sampling
from widthwise.workflow import inspect as workflow

TOWNS = [[0, 1, 5], [1, 0, 3], [5, 3, 0]]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(matrix, ids="abc"):
    pd.DataFrame(matrix, list(ids), list(ids)).to_csv("data.csv")


def write_line(size):
    pd.DataFrame({"x": np.arange(size) + 0.5}, [f"item{at}" for at in range(size)]).to_csv("data.csv")


def inspect(*options):
    return CliRunner().invoke(app, ["inspect", "data.csv", *options], catch_exceptions=False)


def found(*options):
    result = inspect("--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_a_fault_is_named_with_its_witness():
    write(TOWNS)
    result = inspect()
    assert result.exit_code == 0
    assert result.stdout.startswith("The distances of 3 items are not a metric.")
    assert "d('a', 'c') exceeds d('a', 'b') + d('b', 'c') by 1" in result.stdout


def test_json():
    write(TOWNS)
    result = found()
    assert (result["items"], result["diameter"], result["is_metric"]) == (3, 5, False)
    assert result["audit"]["triangle"] == {"holds": False, "worst": 1, "witness": ["a", "b", "c"]}
    assert list(result["distances"]["pairs"].values()) == [1, 1, 3, 5, 5]
    assert list(result["distances"]["nearest"].values()) == [1, 1, 1, 3, 3]


def test_similarities_are_refused_unless_declared():
    write(9 - np.array(TOWNS))
    refused = inspect()
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "--similarity" in refused.stderr
    assert found("--similarity")["diameter"] == 5


def test_items_take_a_metric_and_its_parameters(tmp_path):
    (tmp_path / "data.csv").write_text("0,0\n3,4\n")
    assert found("--format", "bare", "--metric", "minkowski", "--metric-param", "p=1")["diameter"] == 7


@pytest.mark.filterwarnings("ignore:overflow encountered in subtract")
@pytest.mark.parametrize(
    ("matrix", "is_metric", "words"),
    [
        ([[0]], True, "1 item are a metric"),
        (np.zeros((3, 3)), False, "one of 3 such pairs"),
        ([[0, 1e308], [-1e308, 0]], False, "The half-space and the vote accept"),
    ],
)
def test_odd_spaces(matrix, is_metric, words):
    write(matrix, "abc"[: len(matrix)])
    assert found()["is_metric"] is is_metric
    assert words in inspect().stdout


def test_sampled_triangles_confirm_nothing_until_all_are_asked_for(monkeypatch):
    monkeypatch.setattr(workflow, "TRIANGLE_ITEMS", 1000)
    monkeypatch.setattr(sampling, "PAIR_ITEMS", 10)
    write_line(1001)
    sampled = found("--metric", "manhattan")
    assert (sampled["is_metric"], sampled["triangle_items"]) == (None, 1000)
    assert (sampled["distances"]["pairs"]["least"], sampled["distances"]["pairs"]["greatest"]) == (1, 1000)
    assert "1,000 items, which cannot confirm it" in inspect("--metric", "manhattan").stdout
    assert found("--metric", "manhattan", "--full")["is_metric"] is True


def test_too_many_items_are_sampled_and_nothing_is_claimed_of_the_rest(monkeypatch):
    monkeypatch.setattr(workflow, "COMPUTED_ITEMS", 60)
    write_line(200)
    sampled = found("--metric", "manhattan")
    assert (sampled["items"], sampled["inspected_items"]) == (200, 60)
    assert {finding["holds"] for finding in sampled["audit"].values()} == {None}
    assert "Only a random sample of 60 items" in inspect("--metric", "manhattan").stdout
    assert found("--metric", "manhattan", "--full")["inspected_items"] == 200


def test_a_report_is_written_whole_and_never_over_the_data(tmp_path):
    write(TOWNS)
    data = (tmp_path / "data.csv").read_bytes()
    assert "will not be overwritten" in inspect("--report", "data.csv").stderr
    assert (tmp_path / "data.csv").read_bytes() == data

    assert found("--report", "page.html")["items"] == 3
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3

    write(np.where(np.eye(3), 0, np.inf))
    assert inspect("--report", "page.html").exit_code == 1
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.csv", "page.html"]
