"""FASTA.

A record is a line that starts with >, whose first word is the id, and then a sequence on any number of lines.
Spaces and line breaks are no part of a sequence; letter case and gaps are. A line that starts with ; is a
comment.
"""

import re
from collections.abc import Iterator

import pandas as pd

from widthwise._text import quoted
from widthwise.files.errors import FileFormatError
from widthwise.files.text import Run, whole_records

_COMMENT = re.compile(r"\n;.*")


def is_fasta(text: str) -> bool:
    return re.match(r"(?:[ \t]*+(?:[;#].*)?\n)*+>", text) is not None


def read_fasta(runs: Iterator[Run]) -> Iterator[pd.Series]:
    for line, text in whole_records(runs, lambda text: text.rfind("\n>") + 1):
        above, *records = _COMMENT.sub("\n", "\n" + text).split("\n>")
        if not is_fasta(above + "\n>"):
            raise FileFormatError("a FASTA file starts with a line such as '>id'.")
        line += above.count("\n")
        ids, sequences = [], []
        for record in records:
            title, _, lines = record.partition("\n")
            if not title.strip():
                raise FileFormatError(f"line {line:,} has no id.")
            ids.append(title.split(maxsplit=1)[0])
            sequences.append("".join(lines.split()))
            if not sequences[-1]:
                raise FileFormatError(f"{quoted(ids[-1])} on line {line:,} has no sequence.")
            line += record.count("\n") + 1
        if ids:
            yield pd.Series(sequences, ids)
