"""What must not grow with the square of the items, and how long jobs end."""

import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from widthwise import CertifiedClassifier, DistanceSpace, WidthVoteClassifier
from widthwise.geometry import cover
from widthwise.space.blocks import StoredDistances


def with_peak(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_memory_map_is_never_copied_whole(tmp_path):
    size = 9000
    places = np.random.default_rng(0).random(size, dtype=np.float32)
    written = np.lib.format.open_memmap(tmp_path / "d.npy", "w+", np.float32, (size, size))
    np.abs(np.subtract(places[:, None], places, out=written), out=written)
    mapped, labels = np.load(tmp_path / "d.npy", mmap_mode="r"), np.sin(20 * places) > 0

    def work():
        vote = WidthVoteClassifier("precomputed", max_prototypes=20, max_candidates=300, n_jobs=2)
        model, space = CertifiedClassifier(vote).fit(mapped, labels), DistanceSpace(mapped)
        return (
            model.score(mapped, labels),
            space.audit("none", n_jobs=2),
            cover(space, 0.05, "greedy", n_jobs=2),
        )

    (accuracy, audit, found), peak = with_peak(work)
    assert accuracy > 0.97
    assert audit.symmetry.holds
    assert 10 <= len(found) <= 20
    assert peak < mapped.nbytes / 3


def test_memory_grows_by_a_few_numbers_an_item():
    points = np.random.default_rng(0).normal(size=(200_000, 4))
    labels = points[:, 0] * points[:, 1] + points[:, 2] > 0

    def peak(size):
        vote = WidthVoteClassifier(max_prototypes=16, max_candidates=100, n_jobs=1)
        return with_peak(lambda: vote.fit(points[:size], labels[:size]).predict(points[:size]))[1]

    assert peak(200_000) - peak(20_000) < 180_000 * 100


def test_a_matrix_may_have_more_than_four_billion_entries(tmp_path):
    size = 66_000  # The file has holes where it is zero, and takes no room.
    matrix = np.lib.format.open_memmap(tmp_path / "d.npy", "w+", np.uint8, (size, size))
    matrix[-1, -3:] = 7, 8, 9

    picked = StoredDistances.whole(matrix).select(np.array([size - 1, 0]), np.array([size - 1, size - 3]))
    assert picked.compute().tolist() == [[9, 7], [0, 0]]


ENDLESS = """
import time
from widthwise import WidthVoteClassifier

def endless(first, second):
    print("started", flush=True)
    time.sleep(600)

try:
    WidthVoteClassifier(endless).fit(range(300), [0, 1] * 150)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_does_not_wait_for_running_blocks():
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-c", ENDLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed_interrupts) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert "stopped" in process.communicate(timeout=60)[0]
        finally:
            process.kill()
