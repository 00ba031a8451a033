"""Small labelled data in the files that the commands take, and a way to run them."""

import io
import json

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from typer.testing import CliRunner

from widthwise.cli import app

SIZE, LABELLED = 120, 80
IDS = [f"s{number}" for number in range(SIZE)]
MODELS = ["vote", "half-space", "max-width"]
OLD, NEW = slice(LABELLED), slice(LABELLED, None)


def cloud(seed=0, ids=IDS):
    """Vectors, their distances and their labels, in two classes that overlap."""
    random = np.random.default_rng(seed)
    codes = random.integers(2, size=len(ids))
    points = random.normal(size=(len(ids), 3)) + 1.2 * codes[:, None]
    labels = pd.Series(np.array(["gut", "skin"])[codes], ids, name="label")
    return pd.DataFrame(points, ids, list("xyz")), pd.DataFrame(cdist(points, points), ids, ids), labels


VECTORS, DISTANCES, LABELS = cloud()


def write(table, name):
    table.to_csv(name, index_label="id")
    return name


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def succeed(command):
    result = run(command)
    assert result.exit_code == 0, result.stderr
    return result


def as_json(command):
    return json.loads(succeed(f"{command} --json").stdout)


def refusal(command):
    """What a command says when it refuses, as each must: briefly, and with no result."""
    result = run(command)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert len(result.stderr) < 700
    return result.stderr


def read_answers(text):
    return pd.read_csv(io.StringIO(text), index_col="id", dtype={"id": str, "label": str})


def predict(model, data):
    return read_answers(succeed(f"predict {model} {data}").stdout)


def assert_same_answers(given, expected):
    pd.testing.assert_frame_equal(given, expected, rtol=1e-5, atol=1e-5)
