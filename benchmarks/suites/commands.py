"""Whole commands, against importing the libraries that they stand on."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.harness import Table, timed
from benchmarks.tasks import Tasks

IMPORTS = ("-c", "import sklearn, pandas, numba")
COMMANDS = [
    "--help",
    "fit d.csv y.csv --save model",
    "fit d.csv y.csv --report page.html",
    "fit d.csv y.csv --closed",
    "fit d.csv y.csv --model half-space",
    "fit d.csv y.csv --model half-space --closed",
    "fit d.csv y.csv --model max-width",
    "predict model d.csv",
    "certify model d.csv all.csv",
    "inspect d.csv",
    "inspect d.csv --report page.html",
    "cover d.csv --radius 2",
]


def run(tasks: Tasks) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name:
        small, large = _folder(Path(name), 200), _folder(Path(name), 5000)
        columns = ["command", "first ever run s", "200 items s", "imports s", "ratio", "5,000 items s"]
        table = Table("Commands on a CSV matrix, and importing scikit-learn, pandas and Numba", columns)
        for number, command in enumerate(COMMANDS):
            arguments = ("-m", "widthwise", *command.split())
            _, first = timed(partial(_python, small, *arguments, NUMBA_CACHE_DIR=f"{name}/cache{number}"))
            # In turns, since a machine's speed drifts.
            turns = [
                [timed(partial(_python, small, *each))[1] for each in (arguments, IMPORTS)] for _ in range(3)
            ]
            warm, imports = map(min, zip(*turns, strict=True))
            table.add(
                command, first, warm, imports, warm / imports, timed(partial(_python, large, *arguments))[1]
            )
    yield table


def _folder(parent: Path, size: int) -> Path:
    folder, ids = parent / str(size), [f"s{row}" for row in range(size)]
    folder.mkdir()
    points = np.random.default_rng(0).normal(size=(size, 8))
    rows = zip(ids, np.rint(1e4 * cdist(points, points)) / 1e4, strict=True)
    lines = (",".join([name, *map(str, row.tolist())]) for name, row in rows)
    (folder / "d.csv").write_text("\n".join([",".join(["id", *ids]), *lines]))
    labels = pd.Series(points[:, 0] * points[:, 1] + points[:, 2] > 0, pd.Index(ids, name="id"), name="label")
    labels.to_csv(folder / "all.csv")
    labels[: size * 4 // 5].to_csv(folder / "y.csv")
    return folder


def _python(folder: Path, *arguments: str, **variables: str) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | variables, check=True, capture_output=True)
