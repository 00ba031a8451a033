"""Bytes into text, a run of whole lines at a time, so that no file has to fit in memory."""

import io
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, NamedTuple, TypeVar

from charset_normalizer import from_bytes

from widthwise._memory import TooLargeError
from widthwise.files.errors import FileFormatError

Each = TypeVar("Each")

RUN_LENGTH = 1 << 20
LONGEST_RECORD = 1 << 27
# Guessing among more code pages would read one id differently in two files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FIRST_LINES = 32  # However long they are, the first run has enough lines to recognise the form.


class Run(NamedTuple):
    """Whole lines, each ending in a line feed, and the number of the first."""

    line: int
    text: str


def read_runs(stream: IO[bytes]) -> Iterator[Run]:
    """Text with its line ends unified and its accents composed."""
    encoding = _encoding(stream)
    stream.seek(0)
    line = 1
    with io.TextIOWrapper(stream, encoding) as file:
        while text := file.read(RUN_LENGTH):
            text = "".join([text, *(_rest_of_line(file) for _ in range(_FIRST_LINES if line == 1 else 1))])
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise FileFormatError(f"line {line:,} holds a NUL character, so this is not plain text.")
            text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
            yield Run(line, text if text.endswith("\n") else text + "\n")
            line += text.count("\n")


def whole_records(runs: Iterator[Run], unfinished: Callable[[str], int]) -> Iterator[Run]:
    """Cut runs between records that span lines. `unfinished` finds the line where the last one starts."""
    line, text = next(runs)
    for run in runs:
        cut = unfinished(text)
        _require_length(len(text) - cut)
        if cut:
            yield Run(line, text[:cut])
        line, text = run.line - text.count("\n", cut), text[cut:] + run.text
    yield Run(line, text)


def peek(each: Iterator[Each]) -> tuple[Each, Iterator[Each]]:
    """The first part of a file, and all of its parts."""
    for first in each:
        return first, chain([first], each)
    raise FileFormatError("the file holds no data.")


def _encoding(stream: IO[bytes]) -> str:
    """The encoding of the first lines that are not plain ASCII."""
    pieces = iter(lambda: stream.read(1 << 16), b"")
    sample = next((piece for piece in pieces if not piece.isascii()), b"") + stream.readline(LONGEST_RECORD)
    if len(sample) % 2:  # The line feed may be half of a UTF-16 character.
        sample = sample.removesuffix(b"\n")
    # With no chunk of text to judge by its looks, the first encoding that decodes the sample wins.
    match = from_bytes(sample, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise FileFormatError("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return match.encoding


def _rest_of_line(file: IO[str]) -> str:
    rest = file.readline(LONGEST_RECORD + 1)
    _require_length(len(rest))
    return rest


def _require_length(length: int) -> None:
    if length > LONGEST_RECORD:
        raise TooLargeError(f"A line or record of a file may have {LONGEST_RECORD:,} characters at most.")
