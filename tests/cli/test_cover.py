import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from widthwise.cli import app

PLACES = np.array([0, 1, 2, 10, 11, 12])
IDS = ["a", "b\x1b[2J", "c", "d", "e", "f"]


@pytest.fixture
def cover(tmp_path):
    def run(table, *options):
        table.to_csv(tmp_path / "data.csv")
        return CliRunner().invoke(
            app, ["cover", str(tmp_path / "data.csv"), *options], catch_exceptions=False
        )

    return run


def distances(places=PLACES, ids=IDS):
    return pd.DataFrame(np.abs(places[:, None] - places), ids, ids)


def test_centres_are_listed_one_a_line_as_text(cover):
    assert cover(distances(), "--radius", "1").stdout.splitlines()[1:] == [
        "Size: 2. Lower bound: 2. Optimal: yes. Centres:",
        r"b\x1b[2J",
        "e",
    ]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (distances(), []),
        (20 - distances(), ["--similarity"]),
        (pd.DataFrame({"x": PLACES}, IDS), ["--metric", "euclidean"]),
    ],
)
def test_json(cover, table, options):
    assert json.loads(cover(table, "--radius", "1", "--json", *options).stdout) == {
        "items": 6,
        "radius": 1,
        "method": "refined",
        "size": 2,
        "lower_bound": 2,
        "optimal": True,
        "centres": [IDS[1], "e"],
    }


def test_the_method_decides_how_good_the_cover_is(cover):
    # Greedy takes the crowded middle, and then needs a centre for each end.
    table = distances(np.array([0, 1, 2, 2, 3, 3, 4, 5]), list("abcdefgh"))
    greedy = cover(table, "--radius", "1", "--method", "greedy").stdout
    assert "Size: 3. Lower bound: 2. Optimal: not proven." in greedy
    exact = json.loads(
        cover(table, "--radius", "1", "--method", "exact", "--time-limit", "5", "--json").stdout
    )
    assert (exact["centres"], exact["optimal"]) == (["b", "g"], True)


@pytest.mark.parametrize(
    ("table", "radius", "words"),
    [
        (distances(), "-1", "cannot be negative"),
        (distances(), "inf", "a finite number"),
        (distances(), "nan", "a finite number"),
        (distances() + 2, "1", "The least radius with a cover is 2"),
    ],
)
def test_a_radius_without_a_cover_is_refused(cover, table, radius, words):
    result = cover(table, "--radius", radius)
    assert result.exit_code != 0
    assert not result.stdout
    assert words in result.stderr
