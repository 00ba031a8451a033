"""Open whatever a path holds: a plain or compressed file, a pipe, an archive or a workbook.

Each is known by its first bytes, never by its name.
"""

import bz2
import gzip
import lzma
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from widthwise._text import quoted
from widthwise._types import Array
from widthwise.files import archive, npy, workbook
from widthwise.files.errors import FileFormatError
from widthwise.files.text import Run, read_runs

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (EOFError, OSError, UnicodeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def format_name(format: str | None, known: Collection[str]) -> str | None:
    """A format as the user typed it, in its one spelling."""
    name = None if format is None else format.lower().removeprefix(".")
    if name is not None and name not in known:
        raise ValueError(f"The format must be one of {', '.join(known)}; got {quoted(format)}.")
    return name


@contextmanager
def opened(path: str | os.PathLike[str], format: str | None = None) -> Iterator[Array | Iterator[Run]]:
    """The array or the text that a file holds. Errors raised while it is read get the file's name."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(Path(path).open("rb"))
        if not stream.seekable():
            pipe, stream = stream, stack.enter_context(tempfile.NamedTemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        try:
            yield _content(stream, format, stack)
        except FileFormatError as error:
            raise FileFormatError(f"{os.fspath(path)}: {error}") from None
        except _DAMAGE as error:
            raise FileFormatError(f"{os.fspath(path)}: the file is damaged or cut short ({error}).") from None


def _content(stream: IO[bytes], format: str | None, stack: ExitStack) -> Array | Iterator[Run]:
    start = stream.read(8)
    stream.seek(0)
    if start.startswith(npy.MAGIC) or format == "npy":
        return npy.read_array(stream.name)
    if start.startswith(archive.MAGIC) or format == "qza":
        files = stack.enter_context(archive.open_archive(stream))
        if not workbook.is_workbook(files):
            return read_runs(stack.enter_context(archive.open_table(files)))
        workbook.require_room(files)
        return workbook.read_sheet(stream)
    if start.startswith(workbook.XLS_MAGIC) or format == "xlsx":
        return workbook.read_sheet(stream)
    for magic, decompress in _COMPRESSED.items():
        if start.startswith(magic):
            return read_runs(stack.enter_context(decompress(stream)))
    return read_runs(stream)
