"""Tell cylinders, bells and funnels apart by DTW, with few distances for each prediction.

The shapes are Saito's (1994), here with unequal lengths.
"""

import numpy as np

from widthwise import CertifiedClassifier, WidthVoteClassifier

random = np.random.default_rng(0)


def draw(shape: str) -> np.ndarray:
    start, length = random.integers(16, 32), random.integers(32, 64)
    ramp = np.linspace(0, 1, length)
    outline = {"cylinder": np.ones(length), "bell": ramp, "funnel": ramp[::-1]}[shape]
    series = np.pad(random.normal(6, 1) * outline, (start, random.integers(8, 32)))
    return series + random.normal(size=len(series))


labels = random.choice(["cylinder", "bell", "funnel"], 400)
series = [draw(shape) for shape in labels]

budgets = (3, 6, 12)
for budget in budgets:
    vote = WidthVoteClassifier("dtw", metric_params={"window": 20}, max_prototypes=budget, max_candidates=100)
    model = CertifiedClassifier(vote).fit(series, labels)
    # With delta divided among them, the bound still holds for whichever budget is then chosen.
    print(f"{budget} distances a prediction. {model.certificate(delta=0.03 / len(budgets))}")
