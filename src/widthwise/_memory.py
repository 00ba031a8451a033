"""Refuse at once what cannot fit in memory."""

import psutil


class TooLargeError(ValueError):
    """The input is past a stated limit."""


def require_memory(needed_bytes: float, purpose: str, advice: str = "") -> None:
    """Raise, before anything is allocated, if `purpose` needs more memory than this machine has."""
    installed = psutil.virtual_memory().total
    if needed_bytes > installed:
        raise TooLargeError(
            f"{purpose} needs {needed_bytes / 1e9:,.1f} GB of memory, and this machine has "
            f"{installed / 1e9:,.1f} GB. {advice}".rstrip()
        )
