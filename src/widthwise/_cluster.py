"""What blocks need, beyond joblib, to run on a Dask cluster and outlive a worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from joblib import parallel_config
from joblib.parallel import get_active_backend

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
def sending() -> Iterator[Callable[[Any], Any]]:
    """A function that prepares an argument for the workers. Without a cluster it changes nothing.

    joblib would scatter an array to one worker, with which it would be lost. Here everything goes through the
    scheduler, which can send it again, and a large array goes once, as a task of its own.
    """
    client = getattr(get_active_backend()[0], "client", None)
    if client is None:
        yield _same
        return
    import dask

    sent: dict[int, tuple[Any, Any]] = {}  # It keeps each array, so that no other can take its id.

    def send(argument: Any) -> Any:
        if not isinstance(argument, np.ndarray) or argument.nbytes < SHARED_BYTES:
            return argument
        if id(argument) not in sent:
            sent[id(argument)] = argument, client.submit(_same, argument, pure=False)
        return sent[id(argument)][1]

    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1PB"}):
        yield send


def _same(argument: Any) -> Any:
    return argument
