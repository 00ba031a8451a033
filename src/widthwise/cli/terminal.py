"""How a command behaves: results on standard output; progress, warnings and refusals on standard error."""

import json
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import typer

from widthwise._text import printable


@contextmanager
def running(scheduler: str | None = None) -> Iterator[None]:
    """Surround a command's work."""
    from widthwise._cluster import on_cluster

    with refusing(), ExitStack() as stack:
        stack.enter_context(_plain_notices())
        if sys.stderr.isatty():
            stack.enter_context(_progress_bar())
        if scheduler is not None:
            stack.enter_context(on_cluster(scheduler))
        yield


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a refusal into a few lines and exit status 1."""
    try:
        yield
    except BrokenPipeError:
        raise  # Typer leaves quietly, as `| head` expects.
    except (ValueError, OSError, MemoryError) as error:
        tell(f"Error: {_cause(error)}")
        raise typer.Exit(1) from None


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{os.fsdecode(error.filename)}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Out of memory. {error}".rstrip() if isinstance(error, MemoryError) else str(error)


def show(result: str | dict[str, Any]) -> None:
    """Print text, or an object as JSON."""
    with refusing():
        text = result if isinstance(result, str) else json.dumps(result, indent=2, allow_nan=False)
        _write(text, sys.stdout)


def tell(message: str) -> None:
    _write(message, sys.stderr)


def _write(text: str, stream: Any) -> None:
    encoding = stream.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def _plain_notices() -> Iterator[None]:
    logger, teller = logging.getLogger("widthwise"), _Teller()
    logger.setLevel(logging.INFO)
    logger.addHandler(teller)
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
            yield
    finally:
        logger.removeHandler(teller)


@contextmanager
def _progress_bar() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress

    from widthwise._parallel import reporting_progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task_of = cache(lambda title: progress.add_task(title))

        def advance(title: str, done: int, total: int) -> None:
            progress.update(task_of(title), completed=done, total=total, visible=done < total)

        with reporting_progress(advance):
            yield
