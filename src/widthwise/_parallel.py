"""The one place that runs blocks of work, on threads or on the cluster that joblib is set to use."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from itertools import islice, starmap
from multiprocessing.pool import AsyncResult, ThreadPool
from threading import RLock
from typing import Any, TypeAlias, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from widthwise._cluster import cluster_starter

Result = TypeVar("Result")
ProgressListener: TypeAlias = Callable[[str, int, int], None]

BLOCK_CELLS = 1 << 21

_listener: ContextVar[ProgressListener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def reporting_progress(listener: ProgressListener) -> Iterator[None]:
    """Call `listener(title, done, total)` as each block finishes."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def row_blocks(rows: int, row_cells: int, block_cells: int = BLOCK_CELLS) -> list[slice]:
    """Cut `rows` rows into even runs of about `block_cells` cells at most.

    The cut ignores the number of workers, so that no result can depend on it.
    """
    count = min(rows, max(1, -(-rows * row_cells // block_cells)))
    return [slice(rows * index // count, rows * (index + 1) // count) for index in range(count)]


def run_blocks(
    function: Callable[..., Result],
    arguments: Iterable[tuple[Any, ...]],
    *,
    count: int,
    title: str,
    n_jobs: int | None = -1,
) -> Iterator[Result]:
    """Yield `function(*each)` for each of the `count` tuples of `arguments`, in order.

    A block may run in another process. So `function` is a plain module-level function, not a kernel (which
    would be compiled again there); it returns its result, and writes into no argument; and large arrays are
    arguments of their own, which are sent once. A block takes well under a second, since on one thread
    Ctrl-C is only heard between kernels. `arguments` is read lazily.
    """
    if count <= 1:
        yield from starmap(function, arguments)
        return
    listener = _listener.get()
    with _SINGLE_BLAS:
        for done, result in enumerate(_results(function, arguments, count, n_jobs), start=1):
            if listener is not None:
                listener(title, done, count)
            yield result


def _results(
    function: Callable[..., Result], arguments: Iterable[tuple[Any, ...]], count: int, n_jobs: int | None
) -> Iterator[Result]:
    """joblib says where blocks run. Its own loop would let results pile up, and polls every 10 ms."""
    backend, default_jobs = get_active_backend(prefer="threads")
    workers = min(count, backend.effective_n_jobs(n_jobs or default_jobs or backend.default_n_jobs))
    if hasattr(backend, "client") and n_jobs != 1:
        with cluster_starter(backend) as start:
            yield from _in_order((start(function, each) for each in arguments), 3 * workers)
    elif workers == 1 or n_jobs == 1:
        yield from starmap(function, arguments)
    elif getattr(backend, "uses_threads", False):
        with ThreadPool(workers) as pool:  # Unlike an executor's threads, these do not hold up Ctrl-C.
            started = (partial(_await, pool.apply_async(function, each)) for each in arguments)
            yield from _in_order(started, 2 * workers)
    else:
        yield from Parallel(workers, return_as="generator")(delayed(function)(*each) for each in arguments)


def _await(call: AsyncResult[Result]) -> Result:
    """In short waits, since a signal that lands on another thread does not end an endless one."""
    while not call.ready():
        call.wait(0.2)
    return call.get()


def _in_order(started: Iterator[Callable[[], Result]], ahead: int) -> Iterator[Result]:
    """Await each call in turn, with at most so many started."""
    waiting = deque(islice(started, ahead))
    while waiting:
        result = waiting.popleft()()
        waiting.extend(islice(started, 1))
        yield result


class _SingleBlas:
    """Keeps BLAS to one thread while blocks run, or its threads would fight theirs.

    The limit is the whole process's, so the last of several overlapping jobs is the one to lift it.
    """

    def __init__(self) -> None:
        self._lock, self._jobs = RLock(), 0  # An abandoned job may be collected while this is held.

    def __enter__(self) -> None:
        with self._lock:
            if not self._jobs:
                self._limit = _thread_pools().limit(limits=1, user_api="blas")
            self._jobs += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._jobs -= 1
            if not self._jobs:
                self._limit.restore_original_limits()


_thread_pools = cache(ThreadpoolController)
_SINGLE_BLAS = _SingleBlas()
