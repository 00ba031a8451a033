"""Zip archives: QIIME 2's .qza, or a single zipped file.

A .qza keeps its table at <uuid>/data/distance-matrix.tsv; the tables under provenance/ are other data.
Nothing is extracted to disk.
"""

import re
import zipfile
from typing import IO

from widthwise._memory import require_memory
from widthwise._text import a_few
from widthwise.files.errors import FileFormatError

MAGIC = b"PK\x03\x04"
_QIIME_TABLE = re.compile(r"[^/]+/data/(distance-matrix\.tsv|(aligned-)?(dna|rna|protein)-sequences\.fasta)")
_LONGEST_NUMBER = 25


def open_archive(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except NotImplementedError as error:
        raise FileFormatError(f"the archive cannot be opened ({error}).") from None


def open_member(files: zipfile.ZipFile, name: str) -> IO[bytes]:
    try:
        return files.open(name)
    except RuntimeError as error:  # A password, or an unknown way of compressing.
        raise FileFormatError(f"the archive cannot be opened ({error}).") from None


def open_table(files: zipfile.ZipFile) -> IO[bytes]:
    names = [name for name in files.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
    tables = names if len(names) == 1 else list(filter(_QIIME_TABLE.fullmatch, names))
    if len(tables) != 1:
        data = [name.partition("/")[2] for name in names if re.match("[^/]+/data/", name)]
        raise FileFormatError(
            "an archive must hold one file, or be a QIIME 2 artifact with data/distance-matrix.tsv. "
            f"This one holds {a_few(data or names) or 'nothing'}."
        )
    size = files.getinfo(tables[0]).file_size
    require_memory(8 * size / _LONGEST_NUMBER, f"An archive that unpacks to {size:,} bytes")
    return open_member(files, tables[0])
