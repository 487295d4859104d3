"""Timing and printing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from time import perf_counter
from typing import Any, TypeVar

from tcm.cli.printing import print_columns

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = perf_counter()
    result = work()
    return result, perf_counter() - started


def median_seconds(work: Callable[[], Any], times: int = 3) -> float:
    return median(timed(work)[1] for _ in range(times))


def show(title: str, rows: Iterable[Sequence[Any]] | Mapping[str, Any]) -> None:
    print(f"\n{title}")
    table = rows.items() if isinstance(rows, Mapping) else rows
    print_columns(([_cell(value) for value in row] for row in table), indent="  ")


def _cell(value: Any) -> str:
    return f"{value:,.4g}" if isinstance(value, float) else str(value)
