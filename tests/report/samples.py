"""Small data, taken through the same workflow as the command line's."""

import numpy as np
import pandas as pd

from widthwise.workflow.data import DataKind
from widthwise.workflow.fit import FitOptions, fit_and_certify

HOSTILE = ["<script>alert(1)</script>", r"$\frac{a$", "_hidden", "猫\u202e", "W" * 300]


def blobs(classes, size, spread=1.0):
    """Points around a circle, with a cloud for each class."""
    codes = np.arange(size) % len(classes)
    angles = 2 * np.pi * codes / len(classes)
    noise = np.random.default_rng(0).normal(0, spread, (size, 2))
    return 2 * np.column_stack([np.cos(angles), np.sin(angles)]) + noise, np.array(classes)[codes]


def outcome_of(classes=("a", "b"), size=120, labelled=100, prefix="item", metric="euclidean", **options):
    points, labels = blobs(classes, size)
    ids = pd.Index([f"{prefix}{number}" for number in range(size)])
    known = pd.DataFrame({"label": labels}, ids)[:labelled]
    choices = FitOptions(**{"model": "half-space", "seed": 0, **options})
    return fit_and_certify(pd.DataFrame(points, ids), DataKind(metric), known, choices)
