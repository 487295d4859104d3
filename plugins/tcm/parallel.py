"""Sharing work out among Python threads.

Unlike numba's own threading layers, that is safe after a fork and inside a web server.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def streamed(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`work` for each item, in the items' order. Few results wait in memory to be taken."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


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
