"""The one way that a loop is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use: serial, free of the GIL, and cached on disk where that is possible.

    Numba checks only a kernel's own file before reusing its cache, so kernels that call each other share
    a file.
    """
    try:
        return cast(Function, njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # No folder for the cache can be written.
        return cast(Function, njit(function, nogil=True, error_model="numpy"))
