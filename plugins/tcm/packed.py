"""Rows of weights in half the bytes, for the training users."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tcm.inlined.packing import EXPONENT_BITS, column_of, pack, weight_of
from tcm.kernels import lean_kernel
from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

_CHUNK_ROWS = 4096


class Packed(NamedTuple):
    """As `Rows`, with each entry's column and its weight, from 0 to 1, in one number."""

    starts: np.ndarray  # int64
    entries: np.ndarray  # uint32
    mask: int  # the bits that hold the column

    @classmethod
    def of(cls, parts: Iterable[Rows], width: int, room: int) -> "Packed":
        """`parts`, stacked one at a time. They have at most `room` entries."""
        mask = _mask(width)
        entries, starts = np.empty(room, np.uint32), [np.zeros(1, np.int64)]
        size = 0
        for part in parts:
            _pack(part, mask, entries[size : size + len(part.columns)])
            starts.append(part.starts[1:] + size)
            size += len(part.columns)
        return cls(np.concatenate(starts), entries[:size], mask)

    @classmethod
    def beside(
        cls, parts: Sequence["Packed"], offsets: np.ndarray, rows: np.ndarray, threads: int
    ) -> "Packed":
        """The chosen rows of `parts`, side by side. Part `i` begins at column `offsets[i]`."""
        lengths = sum((part.lengths[rows] for part in parts), np.zeros(len(rows), np.int64))
        starts = np.concatenate([[0], lengths.cumsum()])
        joined = cls(starts, np.empty(starts[-1], np.uint32), _mask(int(offsets[-1])))

        def fill(span: slice) -> None:
            ends = starts[span].copy()
            for part, offset in zip(parts, offsets, strict=False):
                _append(part, offset, rows[span], ends, joined)

        in_threads(fill, chunks(len(rows), _CHUNK_ROWS), threads)
        return joined

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def rounding(self) -> float:
        """The most that packing changes a weight by, as a share of it."""
        return 2.0 ** (self.mask.bit_length() + EXPONENT_BITS - 33)

    def take(self, rows: np.ndarray) -> Rows:
        first = self.starts[rows]
        taken = Rows.blank(self.starts[rows + 1] - first)
        _unpack(self, first, taken)
        return taken


def _mask(width: int) -> int:
    return (1 << max(width - 1, 1).bit_length()) - 1


@lean_kernel
def _append(part: Packed, offset: int, rows: np.ndarray, ends: np.ndarray, out: Packed) -> None:
    for row in range(len(rows)):
        entries = part.entries[part.starts[rows[row]] : part.starts[rows[row] + 1]]
        target = out.entries[ends[row] :]
        for index in range(len(entries)):
            column = offset + column_of(entries[index], part.mask)
            target[index] = pack(column, weight_of(entries[index], part.mask), out.mask)
        ends[row] += len(entries)


@lean_kernel
def _pack(rows: Rows, mask: int, out: np.ndarray) -> None:
    for entry in range(len(out)):
        out[entry] = pack(rows.columns[entry], rows.values[entry], mask)


@lean_kernel
def _unpack(source: Packed, first_entries: np.ndarray, out: Rows) -> None:
    for row in range(len(first_entries)):
        entries = source.entries[first_entries[row] :]
        columns = out.columns[out.starts[row] : out.starts[row + 1]]
        values = out.values[out.starts[row] : out.starts[row + 1]]
        for index in range(len(columns)):
            columns[index] = column_of(entries[index], source.mask)
            values[index] = weight_of(entries[index], source.mask)
