"""The one place that runs blocks of work, on threads or on the cluster that joblib is set to use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import RLock
from typing import Any, TypeAlias, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from widthwise._cluster import sending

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
    if count <= 1:  # Starting joblib costs more than a small job does.
        yield from (function(*each) for each in arguments)
        return
    pool = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator", batch_size=1)
    listener = _listener.get()
    with _SINGLE_BLAS, sending() as send:
        calls = (delayed(_call)(function, [send(argument) for argument in each]) for each in arguments)
        for done, result in enumerate(pool(calls), start=1):
            if listener is not None:
                listener(title, done, count)
            yield result


def _call(function: Callable[..., Result], arguments: list[Any]) -> Result:
    """joblib scatters nothing that is inside a list."""
    return function(*arguments)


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
