"""Named metrics against the fastest library for each, called directly on every core that it can use."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from dtaidistance import dtw
from rapidfuzz import process
from rapidfuzz.distance import Hamming, JaroWinkler, Levenshtein
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances

from benchmarks.harness import Table, seconds
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace

SCIPY_NAMES = {"manhattan": "cityblock", "tanimoto": "jaccard"}
IN_SCIKIT_LEARN = ("euclidean", "manhattan", "cosine")
SCORERS = {
    "levenshtein": Levenshtein.distance,
    "normalized_levenshtein": Levenshtein.normalized_distance,
    "jaro_winkler": JaroWinkler.distance,
    "hamming": Hamming.normalized_distance,
}


def run(tasks: Tasks) -> Iterator[Table]:
    columns = ["metric", "items", "library", "its s", "widthwise s", "time / library"]
    table = Table("The square matrix of a named metric", columns)

    def race(metric: str, what: str, items: object, peers: dict[str, Callable], **parameters: int) -> None:
        theirs, library = min((seconds(work), name) for name, work in peers.items())
        ours = seconds(partial(DistanceSpace.from_items, items, metric, metric_params=parameters))
        table.add(metric, what, library, theirs, ours, ours / theirs)

    random = np.random.default_rng(0)
    vectors = random.random((3000, 128))
    for metric in (*IN_SCIKIT_LEARN, "correlation", "chebyshev", "braycurtis", "canberra", "tanimoto"):
        items, name = vectors > 0.8 if metric == "tanimoto" else vectors, SCIPY_NAMES.get(metric, metric)
        peers = {"SciPy": lambda items=items, name=name: squareform(pdist(items, name))}
        if metric in IN_SCIKIT_LEARN:
            peers["scikit-learn"] = partial(pairwise_distances, items, metric=name)
            peers["scikit-learn, threads"] = partial(pairwise_distances, items, metric=name, n_jobs=-1)
        race(metric, "3,000 x 128", items, peers)

    for count, length in ((4000, 12), (1500, 200)):
        strings = ["".join(row) for row in random.choice(list("acgt"), (count, length))]
        for metric, scorer in SCORERS.items():
            peers = {"RapidFuzz": partial(process.cdist, strings, strings, scorer=scorer, workers=-1)}
            race(metric, f"{count:,} of {length} letters", strings, peers)

    series = random.normal(size=(300, 150)).cumsum(axis=1)
    for window in (None, 15):
        peers = {"dtaidistance": partial(dtw.distance_matrix_fast, series, window=window, use_pruning=False)}
        race("dtw", f"300 of 150 steps, window {window}", series, peers, window=window)
    yield table
