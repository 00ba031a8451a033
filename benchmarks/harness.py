"""Timing and tables, shared by every suite."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

Result = TypeVar("Result")


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of several runs. The first run warms the caches, so a slow one is not repeated."""
    times = []
    while len(times) < repeats and sum(times[1:]) < 5:
        times.append(timed(work)[1])
    return min(times)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """The result and wall time of one run."""
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def peak_bytes(work: Callable[[], object]) -> int:
    """The most memory that `work` holds at once, beyond what was held before it."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def geometric_mean(values: Iterable[float]) -> float:
    return statistics.geometric_mean(values)


@dataclass
class Table:
    """Results, printed as Markdown."""

    title: str
    columns: list[str]
    rows: list[tuple[object, ...]] = field(default_factory=list)

    def add(self, *cells: object) -> None:
        self.rows.append(cells)

    def column(self, name: str) -> list:
        return [row[self.columns.index(name)] for row in self.rows]

    def __str__(self) -> str:
        lines = [self.columns, *([_cell(value) for value in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        body = ("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
        return "\n".join([self.title, "", *body, ""])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)
