"""Hand blocks to a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from joblib import parallel_config

SHARED_BYTES = 1 << 20


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Run blocks on the Dask cluster whose scheduler is at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("A cluster needs Dask: install widthwise[all].") from None
    with Client(address, timeout=10), parallel_config(backend="dask"):
        yield


@contextmanager
def cluster_starter(backend: Any) -> Iterator[Callable[..., Callable[[], Any]]]:
    """A function that starts a call on the workers of joblib's Dask `backend`, and returns how to await it.

    joblib would scatter each array to one worker, and lose it with that worker. Here everything goes through
    the scheduler, which can send it again, and a large array goes once, as a task of its own.
    """
    import dask

    sent: dict[int, tuple[Any, Any]] = {}  # It keeps each array, so that no other can take its id.

    def send(argument: Any) -> Any:
        if not isinstance(argument, np.ndarray) or argument.nbytes < SHARED_BYTES:
            return argument
        if id(argument) not in sent:
            sent[id(argument)] = argument, backend.client.submit(np.asarray, argument, pure=False)
        return sent[id(argument)][1]

    def start(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return backend.client.submit(function, *map(send, arguments), pure=False).result

    # The second context frees this thread's slot, if it is itself a worker's.
    with (
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}),
        backend.retrieval_context(),
    ):
        yield start
