"""The sparse matrix that every stage passes on, in the one layout that kernels are compiled for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcm.kernels import lean_kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Rows(NamedTuple):
    """Compressed sparse rows: row `i` is `columns` and `values` at `starts[i]:starts[i + 1]`."""

    starts: np.ndarray  # int64
    columns: np.ndarray  # int32
    values: np.ndarray  # float32

    @classmethod
    def of(cls, lengths: ArrayLike, columns: ArrayLike, values: ArrayLike | None = None) -> "Rows":
        """Rows of the given lengths. Values default to 1."""
        starts = _starts(np.asarray(lengths, np.int64))
        columns = np.ascontiguousarray(columns, np.int32)
        values = np.ones(len(columns), np.float32) if values is None else values
        return cls(starts, columns, np.ascontiguousarray(values, np.float32))

    @classmethod
    def empty(cls, height: int) -> "Rows":
        return cls.of(np.zeros(height, np.int64), [])

    @classmethod
    def blank(cls, lengths: np.ndarray) -> "Rows":
        """Rows of the given lengths, for a kernel to fill."""
        starts = _starts(lengths)
        return cls(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32))

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        if len(parts) <= 1:
            return parts[0] if parts else cls.empty(0)
        pieces = zip(*((part.lengths, part.columns, part.values) for part in parts), strict=True)
        return cls.of(*map(np.concatenate, pieces))

    @classmethod
    def from_scipy(cls, matrix: "csr_array") -> "Rows":
        return cls.of(np.diff(matrix.indptr), matrix.indices, matrix.data)

    def to_scipy(self, width: int) -> "csr_array":
        from scipy.sparse import csr_array

        # With 64-bit starts, scipy would copy the columns to match.
        starts = self.starts.astype(np.int32) if len(self.columns) < 2**31 else self.starts
        return csr_array((self.values, self.columns, starts), shape=(self.height, width))

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> np.ndarray:
        """The row of each entry."""
        return np.arange(self.height, dtype=np.int32).repeat(self.lengths)

    def column_counts(self, width: int, rows: np.ndarray | None = None) -> np.ndarray:
        """How many of `rows`, or of all the rows, have each column."""
        counts = np.zeros(width, np.int64)
        _count_columns(
            self, np.arange(self.height, dtype=np.int32) if rows is None else rows, counts
        )
        return counts

    def row(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(self.starts[index], self.starts[index + 1])
        return self.columns[span], self.values[span]

    def span(self, rows: slice) -> "Rows":
        """Consecutive rows, without a copy of their entries."""
        starts = self.starts[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        return Rows(starts - starts[0], self.columns[entries], self.values[entries])

    def take(self, rows: np.ndarray) -> "Rows":
        first = self.starts[rows]
        taken = Rows.blank(self.starts[rows + 1] - first)
        _copy_rows(self, first, taken)
        return taken

    def where(self, kept: np.ndarray) -> "Rows":
        """The same rows, with only the entries that the mask keeps."""
        entries = np.flatnonzero(kept)
        starts = np.searchsorted(entries, self.starts)
        return Rows(starts, self.columns[entries], self.values[entries])

    def only(self, kept: np.ndarray) -> "Rows":
        """The same rows, with those that the mask drops emptied."""
        chosen = Rows.blank(self.lengths * kept)
        _copy_rows(self, self.starts[:-1], chosen)
        return chosen

    def renumbered(self, new_columns: np.ndarray) -> "Rows":
        """Column `c` becomes `new_columns[c]`, or is dropped where that is negative."""
        columns = new_columns[self.columns].astype(np.int32, copy=False)
        return self._replace(columns=columns).where(columns >= 0)

    def transposed(self, width: int) -> "Rows":
        return Rows.from_scipy(self.to_scipy(width).T.tocsr())


def positions(chosen: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` numbers, its place in `chosen`, or -1."""
    places = np.full(size, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return places


def _starts(lengths: np.ndarray) -> np.ndarray:
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts


@lean_kernel
def _copy_rows(source: Rows, first_entries: np.ndarray, out: Rows) -> None:
    for row in range(len(first_entries)):
        shift = first_entries[row] - out.starts[row]
        for entry in range(out.starts[row], out.starts[row + 1]):
            out.columns[entry] = source.columns[entry + shift]
            out.values[entry] = source.values[entry + shift]


@lean_kernel
def _count_columns(source: Rows, rows: np.ndarray, counts: np.ndarray) -> None:
    for row in rows:
        for column in source.columns[source.starts[row] : source.starts[row + 1]]:
            counts[np.uint32(column)] += 1
