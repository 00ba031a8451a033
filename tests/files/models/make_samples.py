"""Write a tiny model file of each kind, in the present format version, beside what is expected of it.

    python -m tests.files.models.make_samples

Run it once for each version. A sample stands for the files that users have, so none is ever written again.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from widthwise import (
    CertifiedClassifier,
    DistanceSpace,
    HalfSpaceClassifier,
    MaxWidthClassifier,
    WidthVoteClassifier,
    save,
)
from widthwise.files.model import VERSION
from widthwise.workflow.data import DataKind
from widthwise.workflow.fit import FitOptions, fit_and_certify
from widthwise.workflow.saved import save_outcome

FOLDER = Path(__file__).parent
NAMES = ("half-space", "max-width", "vote", "certified", "closed", "command-line")
OLD, NEW = slice(40), slice(40, None)


def observe(model, X):
    """What a user can get from a model, as plain data."""
    found = {
        "predictions": model.predict(X).tolist(),
        "widths": model.widths(X).tolist(),
        "prototypes": model.prototype_ids_.tolist(),
        "certificates": [asdict(model.certificate(method)) for method in model.certificate_methods_],
    }
    if isinstance(model, CertifiedClassifier):
        found["sure_width"] = model.sure_width(0.8).width
    return json.loads(json.dumps(found))


def write_samples(folder):
    random = np.random.default_rng(0)
    y = random.integers(2, size=48)
    points = (random.normal(size=(48, 2)) + 2.5 * y[:, None]).round(2)
    matrix = np.abs(points[:, None] - points).sum(axis=2).round(2)
    words = np.array(["".join(random.choice(list(["aab", "bcc"][code]), 6)) for code in y])
    vote = WidthVoteClassifier(max_prototypes=4)
    for name, model, X in [
        ("half-space", HalfSpaceClassifier("precomputed"), matrix[:, OLD]),
        ("max-width", MaxWidthClassifier("levenshtein", min_width=2), words),
        ("vote", vote, points),
        ("certified", CertifiedClassifier(vote, random_state=0), points),
        ("closed", HalfSpaceClassifier(DistanceSpace(matrix)), np.arange(48)),
    ]:
        save(model.fit(X[OLD], y[OLD]), _new_path(folder, name))
        _write_expected(folder, name, {"X": X[NEW].tolist(), **observe(model, X[NEW])})

    ids, kind = [f"s{number}" for number in range(48)], DataKind("manhattan")
    data, labels = pd.DataFrame(points, ids, ["x", "y"]), pd.DataFrame({"label": y.astype(str)}, ids)
    outcome = fit_and_certify(data, kind, labels[OLD], FitOptions("half-space", target_error=0.8, seed=0))
    save_outcome(outcome, data, kind, _new_path(folder, "command-line"))
    files = {"data": data.to_csv(index_label="id"), "labels": labels.to_csv(index_label="id")}
    expected = {"X": points[NEW].tolist(), **observe(outcome.model, points[NEW]), **files}
    _write_expected(folder, "command-line", expected)


def _new_path(folder, name):
    path = folder / f"v{VERSION}-{name}.widthwise"
    if path.exists():
        raise FileExistsError(f"{path} exists. If the format has changed, raise its version.")
    return path


def _write_expected(folder, name, expected):
    (folder / f"v{VERSION}-{name}.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_samples(FOLDER)
