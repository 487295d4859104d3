"""Kernels, and running them on several threads.

Kernels are serial and release the GIL, and Python threads share them out. Unlike numba's own
threading layers, that is safe after a fork and inside a web server.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")

_OPTIONS: dict[str, Any] = {
    "cache": True,
    "nogil": True,
    "error_model": "numpy",
    # Sums may be reordered, so that they vectorise; NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}

kernel: Callable[[Any], Any] = numba.njit(**_OPTIONS)

# For hot kernels that allocate nothing: threads would otherwise fight over reference counts.
_LEAN_OPTIONS: dict[str, Any] = {**_OPTIONS, "_nrt": False}
lean_kernel: Callable[[Any], Any] = numba.njit(**_LEAN_OPTIONS)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    """`work` for each item, in the items' order."""
    items = list(items)
    if threads == 1 or len(items) <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def together(jobs: Iterable[Callable[[], Any]], threads: int) -> list[Any]:
    """The results of unlike jobs, run side by side."""
    return in_threads(lambda job: job(), jobs, threads)


def chunks(count: int, size: int) -> list[slice]:
    """Slices that cover `count` items. They ignore the thread count, so results do too."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
