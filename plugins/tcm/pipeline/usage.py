"""A stage's time and memory: measuring them, and handing the memory back afterwards."""

import ctypes
import gc
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import pyarrow as pa

_MEGABYTE = 2**20
_SAMPLE_SECONDS = 0.02
_WORTH_RETURNING = 512 * _MEGABYTE  # of growth; a full collection takes 0.3 s


@contextmanager
def measured() -> Iterator[dict[str, float]]:
    """After the block, the dict holds its `seconds` and the process's `peak_mb` during it."""
    process, done = psutil.Process(), threading.Event()
    peak = at_first = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(_SAMPLE_SECONDS):
            peak = max(peak, process.memory_info().rss)

    usage: dict[str, float] = {}
    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    try:
        yield usage
    finally:
        done.set()
    usage.update(seconds=round(time.perf_counter() - start, 3), peak_mb=peak // _MEGABYTE)
    if peak - at_first > _WORTH_RETURNING:
        _return_memory()


def _return_memory() -> None:
    """`tcm run` has one process for all stages, and allocators keep what they once had."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it.
        trim(0)
