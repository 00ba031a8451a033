"""What widthwise writes: whole files or none, with users' text kept as text."""

import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import pandas as pd

from widthwise._text import printable

# What a spreadsheet would take for a formula, unless it is just a number.
_FORMULA = re.compile(r"(?![+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\Z)(?:\s*[=+\-@]|\t)")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A place to write, which replaces `path` only once the block has ended without an error."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {os.fspath(path)}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {os.fspath(path)}: it is a folder.")
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {os.fspath(path)}: it is a device or a pipe, not a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"Cannot write {os.fspath(path)}: it is read-only.")
    draft = target.with_name(f".widthwise-{secrets.token_hex(6)}")
    try:
        # A private file must stay private when it is replaced.
        draft.touch(mode=target.stat().st_mode if target.exists() else 0o666, exist_ok=False)
    except OSError as error:
        raise type(error)(f"Cannot write {os.fspath(path)}: {error.strerror}.") from None
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafts(outputs: Sequence[Path | None], inputs: Sequence[Path]) -> Iterator[list[Path | None]]:
    """A `whole_file` for each output that was asked for. None of them may be an input, or another output."""
    asked = [path for path in outputs if path is not None]
    for number, path in enumerate(asked):
        if any(_same_file(path, other) for other in inputs):
            raise ValueError(f"{path} is an input, and will not be overwritten. Name another file.")
        if any(_same_file(path, other) for other in asked[:number]):
            raise ValueError(f"{path} is named for two outputs.")
    with ExitStack() as stack:
        yield [None if path is None else stack.enter_context(whole_file(path)) for path in outputs]


def _same_file(first: Path, second: Path) -> bool:
    return (
        first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()
    )


def write_predictions(predictions: pd.DataFrame, stream: IO[str], *, header: bool = True) -> None:
    """Write CSV with the index as `id`. Widths keep every digit, so that they agree with `sure`."""
    labels = predictions["label"]
    table = predictions.assign(label=labels.map({name: _inert(name) for name in labels.unique()}))
    table.index = pd.Index([_inert(name) for name in predictions.index.tolist()], dtype=object, name="id")
    table.to_csv(stream, header=header, lineterminator="\n")


def _inert(value: object) -> str:
    """Text that neither a spreadsheet nor a terminal will act on."""
    text = printable(str(value))
    return f"'{text}" if _FORMULA.match(text) else text
