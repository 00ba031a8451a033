"""The one way that a loop is compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    """Logs, once, why a first run is slow. A kernel that is found in the cache raises no such event."""

    told = False

    def on_start(self, compiling: Any) -> None:
        if not self.told and compiling.data["dispatcher"].py_func.__module__.startswith("widthwise."):
            self.told = True
            logging.getLogger("widthwise").info("Compiling for this machine. Later runs will skip this.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompilingNotice())


def kernel(function: Function) -> Function:
    """Compile `function` on first use: serial, free of the GIL, and cached on disk where that is possible.

    Numba checks only a kernel's own file before reusing its cache, so kernels that call each other share
    a file.
    """
    try:
        return cast(Function, njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # No folder for the cache can be written.
        return cast(Function, njit(function, nogil=True, error_model="numpy"))
