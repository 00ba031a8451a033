"""The main job on scikit-learn's copy of the UCI handwritten digits."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from widthwise.report.fit_text import describe_fit
from widthwise.workflow.data import DataKind
from widthwise.workflow.fit import FitOptions, fit_and_certify

HIDDEN = 300


def run_demo() -> str:
    """Hide some labels, do what `widthwise fit` does, and then look at the hidden ones."""
    digits = load_digits()
    ids = pd.Index([f"image{number}" for number in range(len(digits.target))])
    truth = pd.DataFrame({"label": digits.target.astype(str)}, ids)
    known = truth.sample(len(truth) - HIDDEN, random_state=np.random.default_rng())
    options = FitOptions(max_prototypes=100, target_error=0.02)
    outcome = fit_and_certify(pd.DataFrame(digits.data, ids), DataKind("euclidean"), known, options)
    answers = outcome.predictions["label"]
    wrong = int((answers != truth["label"][answers.index]).sum())
    return (
        f"Handwritten digits, seen only through their distances, with {HIDDEN} labels hidden at random.\n\n"
        f"{describe_fit(outcome)}\n\n"
        f"Now the hidden labels: the model has {wrong} of the {HIDDEN} wrong, or {wrong / HIDDEN:.1%}.\n"
        "On your own data: widthwise fit DISTANCES LABELS --report report.html"
    )
