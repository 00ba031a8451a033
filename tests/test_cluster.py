"""The same blocks on a real Dask cluster of worker processes, on loopback."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score

from widthwise import DistanceSpace, HalfSpaceClassifier, WidthVoteClassifier
from widthwise._parallel import reporting_progress

POINTS = np.random.default_rng(0).normal(size=(12_000, 4))
SIDES = POINTS[:, 0] * POINTS[:, 1] + POINTS[:, 2] > 0


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": "CRITICAL"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        yield client


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def on_cluster(client, work, title):
    """The result of `work`, once it is seen that the workers ran each of its blocks of this title."""
    blocks, before = [], tasks_run(client)
    with parallel_config(backend="dask"), reporting_progress(lambda title, *_: blocks.append(title)):
        result = work()
    assert blocks.count(title) > 1
    assert tasks_run(client) - before >= len(blocks)
    return result


def test_distances_are_computed_by_the_workers(client):
    def space():
        return DistanceSpace.from_items(range(60), lambda first, second: os.getpid() * (first != second))

    computers = set(on_cluster(client, space, "Computing distances").matrix.flat) - {0}
    assert computers <= set(client.run(os.getpid).values())


def test_the_vote_is_the_same(client):
    def widths():
        return WidthVoteClassifier(max_prototypes=20).fit(POINTS, SIDES).widths(POINTS)

    np.testing.assert_array_equal(on_cluster(client, widths, "Weighing the half-spaces"), widths())


def test_the_half_space_is_the_same(client):
    matrix = cdist(POINTS[:1600], POINTS[:1600])

    def prototypes():
        return HalfSpaceClassifier("precomputed").fit(matrix, SIDES[:1600]).prototypes_.tolist()

    assert on_cluster(client, prototypes, "Searching all pairs") == prototypes()


def test_the_command_line_uses_the_scheduler(client, tmp_path):
    table = pd.DataFrame(POINTS, [f"p{row}" for row in range(len(POINTS))], list("abcd"))
    table.to_csv(tmp_path / "points.csv")
    pd.Series(SIDES, table.index, name="side").to_csv(tmp_path / "sides.csv")
    command = [sys.executable, "-m", "widthwise", "fit", "points.csv", "sides.csv", "--metric", "euclidean"]
    command += ["--max-prototypes", "20", "--seed", "1"]
    before = tasks_run(client)
    remote = subprocess.check_output([*command, "--scheduler", client.scheduler.address], cwd=tmp_path)
    assert tasks_run(client) > before
    assert remote == subprocess.check_output(command, cwd=tmp_path)


def test_a_worker_that_dies_midway_changes_nothing(client, tmp_path):
    items, died, main = POINTS[:150, 0].tolist(), tmp_path / "died", os.getpid()

    def gap(first, second):
        if first == items[90] and os.getpid() != main and not died.exists():
            died.touch()
            os._exit(1)
        return abs(first - second)

    def widths():
        return WidthVoteClassifier(gap).fit(items, np.sin(3 * np.array(items)) > 0).widths(items)

    with parallel_config(backend="dask"):
        survived = widths()
    assert died.exists()
    np.testing.assert_array_equal(survived, widths())


def test_shared_arrays_outlive_every_worker(client):
    matrix = np.random.default_rng(0).random((2600, 2600), dtype=np.float32)
    expected = HalfSpaceClassifier("precomputed").fit(matrix, SIDES[:2600]).prototypes_
    client.wait_for_workers(2)
    doomed = list(client.run(os.getpid).values())

    def kill_midway(title, done, total):
        while title == "Searching all pairs" and doomed:
            psutil.Process(doomed.pop()).kill()

    with parallel_config(backend="dask"), reporting_progress(kill_midway):
        found = HalfSpaceClassifier("precomputed").fit(matrix, SIDES[:2600]).prototypes_
    assert not doomed
    np.testing.assert_array_equal(found, expected)


def test_a_search_on_the_cluster_may_fit_on_it_too(client):
    client.wait_for_workers(2)
    vote = WidthVoteClassifier(lambda first, second: abs(first[0] - second[0]))
    with parallel_config(backend="dask"):
        scores = cross_val_score(vote, POINTS[:60], POINTS[:60, 0] > 0, cv=3, n_jobs=-1)
    assert scores.min() > 0.8
