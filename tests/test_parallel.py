import os
import signal
import threading

import pytest
from joblib import parallel_config
from threadpoolctl import threadpool_info, threadpool_limits

from widthwise._parallel import run_blocks


@pytest.mark.parametrize("n_jobs", [None, 1, 3])
def test_results_come_in_order_and_few_wait_to_be_taken(n_jobs):
    read = []
    arguments = (read.append(number) or (number, 2) for number in range(50))
    for number, square in enumerate(run_blocks(pow, arguments, count=50, title="", n_jobs=n_jobs)):
        assert square == number**2
        assert len(read) <= number + 7
    assert len(read) == 50


def test_blocks_run_at_the_same_time_and_raise_their_errors():
    both = threading.Barrier(2, timeout=30)
    assert sorted(run_blocks(both.wait, [()] * 2, count=2, title="", n_jobs=2)) == [0, 1]
    with pytest.raises(ZeroDivisionError):
        list(run_blocks(divmod, [(1, 1), (1, 0)], count=2, title="", n_jobs=2))


def test_joblib_can_send_blocks_to_other_processes():
    with parallel_config(backend="loky"):
        assert os.getpid() not in list(run_blocks(os.getpid, [()] * 2, count=2, title="", n_jobs=2))


def test_blas_gets_its_threads_back_after_overlapping_jobs():
    def threads():
        return max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    with threadpool_limits(2, "blas"):
        first, second = (run_blocks(threads, [()] * 2, count=2, title="", n_jobs=1) for _ in range(2))
        during = [next(first), next(second), *first, *second]
        assert (during, threads()) == ([1] * 4, 2)


def test_ctrl_c_is_heard_when_the_system_gives_it_to_a_worker_thread():
    over, finished = threading.Event(), []

    def block(interrupts):
        if interrupts:
            over.wait(0.3)  # By then the main thread is waiting.
            signal.raise_signal(signal.SIGINT)
        over.wait(10)
        finished.append(True)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(run_blocks(block, [(True,), (False,)], count=2, title="", n_jobs=2))
        assert not finished
    finally:
        over.set()
        signal.signal(signal.SIGINT, before)
