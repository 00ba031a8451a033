"""The other public functions against the obvious NumPy, SciPy or scikit-learn way, on awkward inputs."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import floyd_warshall, shortest_path
from scipy.spatial.distance import cdist
from scipy.stats import binomtest
from sklearn.neighbors import KNeighborsClassifier

import widthwise
from benchmarks import peers
from benchmarks.harness import Table, seconds
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace, HalfSpaceClassifier, MaxWidthClassifier, WidthVoteClassifier, geometry

SIZES = (200, 2000)
Race = tuple[str, str, Callable[[], object], Callable[[], object]]


def run(tasks: Tasks) -> Iterator[Table]:
    columns = [f"{what} at {size:,}" for size in SIZES for what in ("ms", "times faster")]
    table = Table("Every other job, by the number of items", ["job", "against", *columns])
    with tempfile.TemporaryDirectory() as folder:
        for races in zip(*(_races(size, Path(folder) / str(size)) for size in SIZES), strict=True):
            figures = []
            for _, _, ours, theirs in races:
                time = seconds(ours, repeats=9)
                figures += [1000 * time, seconds(theirs, repeats=1 if time > 0.05 else 9) / time]
            table.add(*races[0][:2], *figures)
    yield table


def _races(size: int, path: Path) -> Iterator[Race]:
    random = np.random.default_rng(1)
    many = np.arange(size) % 50
    points = random.normal(size=(50, 12))[many] + random.normal(size=(size, 12))
    rare = points[:, 0] > np.quantile(points[:, 0], 0.985 if size < 1000 else 0.99)
    bits = points > 0
    floats, tied = cdist(points, points), (bits[:, None] != bits).sum(axis=2)
    inputs = {
        "float64, 50 classes": (floats, many),
        "1% positives": (floats, rare),
        "tied integers": (tied, many % 2),
    }
    for name, (matrix, labels) in inputs.items():
        vote, widest = WidthVoteClassifier("precomputed"), MaxWidthClassifier("precomputed")
        svc, knn = (partial(peer, matrix, labels) for peer in (peers.tuned_svc, peers.tuned_knn))
        yield f"vote fit, {name}", "tuned SVC", partial(vote.fit, matrix, labels), svc
        yield f"max-width fit, {name}", "tuned kNN", partial(widest.fit, matrix, labels), knn
        if labels.max() == 1:
            fit = partial(HalfSpaceClassifier("precomputed").fit, matrix, labels)
            yield f"half-space fit, {name}", "NumPy scan", fit, partial(_scan, matrix, labels)

    neighbours = KNeighborsClassifier().fit(points, rare)
    models = {
        "vote": WidthVoteClassifier(),
        "vote at the small budget": WidthVoteClassifier(max_prototypes=size // 20),
        "max-width": MaxWidthClassifier(),
        "half-space": HalfSpaceClassifier(),
    }
    for name, model in models.items():
        model.fit(points, rare)
        for what, new in (("one item", points[:1] + 0.1), ("all", points + 0.1)):
            yield (
                f"{name}, predict {what}",
                "kNN",
                partial(model.predict, new),
                partial(neighbours.predict, new),
            )
    yield from _other_races(floats, tied, many)

    def save_and_load() -> object:
        widthwise.save(models["vote"], path)
        return widthwise.load(path)

    def pickle_and_load() -> object:
        path.write_bytes(pickle.dumps(models["vote"]))
        return pickle.loads(path.read_bytes())

    yield "save and load", "pickle", save_and_load, pickle_and_load


def _other_races(floats: np.ndarray, tied: np.ndarray, labels: np.ndarray) -> Iterator[Race]:
    space, size = DistanceSpace(floats), len(labels)
    radius = float(np.quantile(floats, 0.03))
    edges = sparse.csr_array(np.where(floats < np.quantile(floats, 0.1), floats, 0) + 9 * np.eye(size, k=1))
    yield (
        "space and audit of pairs",
        "NumPy",
        lambda: DistanceSpace(floats).audit("none"),
        lambda: (np.isfinite(floats).all(), np.allclose(floats, floats.T), floats.min(), (floats == 0).sum()),
    )
    yield "closure", "SciPy", DistanceSpace(floats**2).closure, partial(floyd_warshall, floats**2)
    yield (
        "from_graph",
        "SciPy",
        partial(DistanceSpace.from_graph, edges, directed=False),
        partial(shortest_path, edges, directed=False),
    )
    yield (
        "signed_widths",
        "NumPy",
        partial(geometry.signed_widths, space, labels % 2),
        lambda: np.where(labels[:, None] % 2 != labels % 2, floats, np.inf).min(axis=1),
    )
    yield (
        "densities",
        "NumPy",
        partial(geometry.densities, space, radius),
        lambda: (floats <= radius).sum(axis=1),
    )
    yield (
        "greedy cover, tied integers",
        "NumPy",
        partial(geometry.cover, DistanceSpace(tied), 2, "greedy"),
        partial(_greedy, tied, 2),
    )
    yield (
        "certify",
        "SciPy",
        partial(widthwise.certify, labels, labels % 45),
        lambda: binomtest(int((labels != labels % 45).sum()), size, alternative="less").proportion_ci(),
    )


def _scan(matrix: np.ndarray, labels: np.ndarray) -> list:
    signed = np.ascontiguousarray(np.where(labels[:, None], matrix, -matrix).T)
    return [np.count_nonzero(signed <= row, axis=1) for row in signed]


def _greedy(matrix: np.ndarray, radius: float) -> list:
    inside, centres = matrix <= radius, []
    while len(inside):
        centres.append(inside.sum(axis=0).argmax())
        inside = inside[~inside[:, centres[-1]]]
    return centres
