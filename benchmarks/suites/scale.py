"""Past the matrix and past one process. Each job with a memory figure runs in a process of its own."""

import multiprocessing
import resource
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from joblib import parallel_config
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from benchmarks.harness import Table, timed
from benchmarks.tasks import Tasks
from widthwise import DistanceSpace, HalfSpaceClassifier, WidthVoteClassifier
from widthwise.geometry import cover

MAPPED_ITEMS, CAP_BYTES = 20_000, 1.3e9


def run(tasks: Tasks) -> Iterator[Table]:
    table = Table(
        "The vote with 128 prototypes on a curved boundary", ["items", "fit s", "error %", "peak GB"]
    )
    for size in (100_000, 1_000_000):
        table.add(f"{size:,}", *_alone(_vote_on_points, size))
    yield table

    table = Table("Items past the matrix, the first 80% to train", ["data", "model", "fit s", "error %"])
    for task in tasks.past_the_matrix():
        train, test = np.split(np.arange(len(task)), [len(task) * 4 // 5])
        models = {
            "vote": WidthVoteClassifier(task.metric),
            "1-NN": KNeighborsClassifier(1, metric=task.metric),
            "RBF SVC, C = 10, untuned": SVC(C=10, gamma=4 / (task.data.shape[1] * task.data.var())),
        }
        for name, model in models.items():
            _, time = timed(lambda: model.fit(task.data[train], task.labels[train]))  # noqa: B023
            table.add(task.name, name, time, 100 * (1 - model.score(task.data[test], task.labels[test])))
    yield table

    table = Table(f"A mapped float32 matrix of {MAPPED_ITEMS:,} items", ["job", "cap GB", "s", "peak GB"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "distances.npy"
        _alone(_write_matrix, path)
        for job in ("checks and audit of pairs", "vote", "greedy cover", "refined cover"):
            table.add(job, CAP_BYTES / 1e9, _alone(_on_matrix, path, job, CAP_BYTES)[0], None)
        table.add("exact half-space", None, *_alone(_on_matrix, path, "half-space", None))
    yield table
    yield _on_workers()


def _alone(job: Callable, *arguments: object) -> tuple:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, job, *arguments).result()


def _with_peak(job: Callable, *arguments: object) -> tuple:
    figures = job(*arguments)
    # Unlike getrusage, this does not start from the parent's peak. It counts the pages of a mapped file.
    [peak] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return *figures, int(peak.split()[1]) * 1024 / 1e9


def _curved(size: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    points = np.random.default_rng(seed).normal(size=(size, 16))
    return points, points[:, 0] * points[:, 1] + points[:, 2] > 0


def _vote_on_points(size: int) -> tuple:
    points, labels = _curved(size)
    model, time = timed(lambda: WidthVoteClassifier(max_prototypes=128).fit(points, labels))
    return time, 100 * (1 - model.score(*_curved(50_000, seed=1)))


def _write_matrix(path: Path) -> tuple:
    points, _ = _curved(MAPPED_ITEMS)
    matrix = np.lib.format.open_memmap(path, "w+", np.float32, (MAPPED_ITEMS, MAPPED_ITEMS))
    for start in range(0, MAPPED_ITEMS, 1000):
        matrix[start : start + 1000] = cdist(points[start : start + 1000], points)
    return ()


def _on_matrix(path: Path, job: str, cap: float | None) -> tuple:
    """The cap is on all writable memory, which a read-only map is not."""
    if cap:
        resource.setrlimit(resource.RLIMIT_DATA, (int(cap), int(cap)))
    matrix, labels = np.load(path, mmap_mode="r"), _curved(MAPPED_ITEMS)[1]
    jobs = {
        "checks and audit of pairs": lambda: DistanceSpace(matrix).audit("none"),
        "vote": lambda: WidthVoteClassifier("precomputed").fit(matrix, labels),
        "greedy cover": lambda: cover(DistanceSpace(matrix), 3.5, "greedy"),
        "refined cover": lambda: cover(DistanceSpace(matrix), 3.5),
        "half-space": lambda: HalfSpaceClassifier("precomputed").fit(matrix, labels),
    }
    return (timed(jobs[job])[1],)


def _slow_distance(first: list[float], second: list[float]) -> float:
    return min(abs(one - other) for one in first for other in second)


def _on_workers() -> Table:
    table = Table(
        "A vote on 800 items with a slow Python metric, on Dask", ["workers", "fit s", "times faster"]
    )
    points, labels = _curved(800)
    for workers in (1, 2):
        with (
            LocalCluster(
                n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            ) as cluster,
            Client(cluster),
            parallel_config(backend="dask"),
        ):
            model = WidthVoteClassifier(_slow_distance).fit(points[:100].tolist(), labels[:100])  # Imports.
            _, time = timed(lambda: model.fit(points.tolist(), labels))  # noqa: B023
        table.add(workers, time, (table.column("fit s") or [time])[0] / time)
    return table
