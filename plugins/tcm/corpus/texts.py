"""A list of strings as two arrays, so that millions of ids can be mapped from disk."""

from collections.abc import Iterable
from itertools import accumulate, repeat
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcm.inlined.prefetching import prefetch
from tcm.kernels import lean_kernel

if TYPE_CHECKING:
    import pyarrow as pa


class Texts(NamedTuple):
    starts: np.ndarray  # int64
    utf8: np.ndarray  # uint8

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Texts":
        encoded = list(map(str.encode, strings, repeat("utf-8"), repeat("replace")))
        starts = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64)
        return cls(starts, np.frombuffer(bytearray(b"".join(encoded)), np.uint8))

    @classmethod
    def from_arrow(cls, column: "pa.ChunkedArray") -> "Texts":
        strings = column.cast("large_string").combine_chunks()
        if len(strings) == 0:
            return cls.of([])
        _, offsets, data = strings.buffers()
        starts = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
        return cls(starts - starts[0], np.frombuffer(data, np.uint8)[starts[0] : starts[-1]].copy())

    def to_arrow(self) -> "pa.Array":
        import pyarrow as pa

        return pa.LargeStringArray.from_buffers(self.size, *map(pa.py_buffer, self))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def at(self, index: int) -> str:
        return self.utf8[self.starts[index] : self.starts[index + 1]].tobytes().decode()

    def take(self, indices: ArrayLike) -> list[str]:
        places, utf8 = np.asarray(indices, np.int64), self.utf8.data
        spans = zip(self.starts[places].tolist(), self.starts[places + 1].tolist(), strict=True)
        return [str(utf8[start:stop], "utf-8") for start, stop in spans]

    def find(self, strings: Iterable[str]) -> np.ndarray:
        """Each string's place, or -1. The texts must be sorted."""
        wanted = Texts.of(strings)
        places = np.zeros(wanted.size, np.int32)
        _search(*self, *wanted, places)
        return places


@lean_kernel
def _search(
    starts: np.ndarray,
    utf8: np.ndarray,
    wanted_starts: np.ndarray,
    wanted_utf8: np.ndarray,
    places: np.ndarray,
) -> None:
    """Binary searches in step with each other, so that their waits for memory overlap."""
    remaining = len(starts) - 1
    while remaining > 1:
        half = remaining // 2
        for place in places:
            prefetch(utf8, starts[place + half])
        for index in range(len(places)):
            middle = places[index] + half
            wanted = wanted_utf8[wanted_starts[index] : wanted_starts[index + 1]]
            places[index] += half * (
                _compare(utf8[starts[middle] : starts[middle + 1]], wanted) <= 0
            )
        remaining -= half
    for index, place in enumerate(places):
        wanted = wanted_utf8[wanted_starts[index] : wanted_starts[index + 1]]
        if remaining == 0 or _compare(utf8[starts[place] : starts[place + 1]], wanted) != 0:
            places[index] = -1


@lean_kernel
def _compare(left: np.ndarray, right: np.ndarray) -> int:
    for index in range(min(len(left), len(right))):
        if left[index] != right[index]:
            return -1 if left[index] < right[index] else 1
    return len(left) - len(right)
