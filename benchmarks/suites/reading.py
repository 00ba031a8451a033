"""Reading files, against pandas.read_csv."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Table, seconds
from benchmarks.tasks import Tasks
from widthwise.files.distances import read_distances
from widthwise.files.items import read_items
from widthwise.files.labels import read_labels

SIZE = 5000
# Arrow allocates where tracemalloc cannot see, so memory is the growth of a fresh process.
GROWTH = """
import sys, threading, time, psutil
from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.items import read_item_blocks
reader = threading.Thread(target=lambda: {})
sizes = [psutil.Process().memory_info().rss]
reader.start()
while reader.is_alive():
    sizes.append(psutil.Process().memory_info().rss)
    time.sleep(0.002)
print(max(sizes) - sizes[0])
"""


def run(tasks: Tasks, size: int = SIZE) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        yield from _matrices(path, size)
        yield _items(path, 200 * size)


def _matrices(path: Path, size: int) -> Iterator[Table]:
    columns = ["numbers", "N", "MB", "pandas s", "widthwise s", "time / pandas", "ns a cell"]
    table = Table("A labelled CSV matrix", [*columns, "memory / matrix", "MB held while streaming"])
    for name, count, spelling in [
        ("17 digits", size, "%.17g"),
        ("whole", size, "%.0f"),
        ("6 decimals", 200, "%.6f"),
        ("6 decimals", round(size / 10**0.5), "%.6f"),
        ("6 decimals", size, "%.6f"),
    ]:
        with path.open("w") as file:
            print("", *(f"s{column}" for column in range(count)), sep=",", file=file)
            file.writelines(f"s{at},{row}\n" for at, row in _rows(count, spelling, ","))
        peer, own = (
            seconds(partial(pd.read_csv, path, index_col=0), 2),
            seconds(partial(read_distances, path), 2),
        )
        memory = _growth("read_distances(sys.argv[1])", path) / (8 * count**2)
        held = _growth("sum(map(len, read_distance_blocks(sys.argv[1])))", path) / 1e6
        table.add(name, count, _megabytes(path), peer, own, own / peer, 1e9 * own / count**2, memory, held)
    yield table

    per_megabyte = peer / _megabytes(path)
    table = Table(
        "Other forms, against pandas on the last CSV", ["form", "N", "MB", "s", "time a byte / pandas"]
    )
    for name, count, lines in [
        ("PHYLIP", size, _phylip(size, wrap=None)),
        ("PHYLIP, wrapped", size, _phylip(size, wrap=8)),
        ("pairs", size // 2, _pairs(size // 2)),
    ]:
        with path.open("w") as file:
            file.writelines(lines)
        own = seconds(partial(read_distances, path), 2)
        table.add(name, count, _megabytes(path), own, own / _megabytes(path) / per_megabyte)
    yield table


def _items(path: Path, count: int) -> Table:
    columns = ["file", "rows", "MB", "pandas s", "widthwise s", "time / pandas", "MB held while streaming"]
    table = Table("Items and labels", columns)
    numbers = ",".join(f"x{column}" for column in range(20))
    for name, kind, header, rows in [
        ("20 numbers", "vectors", numbers, _rows(count, "%.6f", ",", width=20)),
        ("20 numbers", "series", numbers, _rows(count, "%.6f", ",", width=20)),
        (
            "quoted messages",
            "strings",
            "text",
            ((at, f'"Hi, you said ""{at}"" today"') for at in range(count)),
        ),
        ("labels", None, "label", ((at, f"class {at % 5}") for at in range(count))),
    ]:
        with path.open("w") as file:
            file.write(f"id,{header}\n")
            file.writelines(f"s{at},{row}\n" for at, row in rows)
        peer = seconds(partial(pd.read_csv, path, index_col=0), 2)
        own = seconds(partial(read_items, path, kind) if kind else partial(read_labels, path), 2)
        held = kind and _growth(f"sum(map(len, read_item_blocks(sys.argv[1], {kind!r})))", path) / 1e6
        table.add(f"{name} as {kind}" if kind else name, count, _megabytes(path), peer, own, own / peer, held)
    return table


def _rows(count: int, spelling: str, separator: str, width: int | None = None) -> Iterator[tuple[int, str]]:
    """Random rows. They repeat after a hundred, since spelling numbers takes longer than reading them."""
    values = 100 * np.random.default_rng(0).random((100, width or count))
    rows = [separator.join(spelling % value for value in row) for row in values.tolist()]
    return ((at, rows[at % len(rows)]) for at in range(count))


def _phylip(size: int, wrap: int | None) -> Iterator[str]:
    yield f"{size}\n"
    for at, row in _rows(size, "%9.6f", " "):
        length = 10 * (wrap or size)
        lines = (row[start : start + length] for start in range(0, len(row), length))
        yield f"s{at:<9} " + "\n  ".join(lines) + "\n"


def _pairs(size: int) -> Iterator[str]:
    for at, row in _rows(size, "%.6f", " "):
        yield "".join(f"s{at}\ts{other}\t{cell}\n" for other, cell in enumerate(row.split()[:at]))


def _megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


def _growth(call: str, path: Path) -> int:
    return int(subprocess.check_output([sys.executable, "-c", GROWTH.format(call), path]))
