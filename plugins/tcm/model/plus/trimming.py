"""Keeping each row's largest entries, which bounds the work that one user can cause."""

import numpy as np

from tcm.inlined.best import cut
from tcm.inlined.sums import total_of
from tcm.kernels import lean_kernel
from tcm.packed import Packed
from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

_CHUNK_ROWS = 512


def largest(rows: Rows, most: int, rescale: bool) -> Rows:
    """At most `most` entries of each row, in their order; with `rescale`, summing to 1."""
    out = Rows.blank(np.minimum(rows.lengths, most))
    _keep_largest(rows, rescale, out)
    return out


def largest_weights(weights: Packed, chosen: np.ndarray, most: int, threads: int) -> Rows:
    """`largest`, rescaled, of the chosen rows, which are unpacked a few at a time."""
    out = Rows.blank(np.minimum(weights.lengths[chosen], most))

    def trim(span: slice) -> None:
        _keep_largest(weights.take(chosen[span]), True, out.span(span))

    in_threads(trim, chunks(len(chosen), _CHUNK_ROWS), threads)
    return out


@lean_kernel
def _keep_largest(rows: Rows, rescale: bool, out: Rows) -> None:
    for row in range(len(rows.starts) - 1):
        entry, size, stop = rows.starts[row], out.starts[row], out.starts[row + 1]
        low, high, ties = cut(rows.values[entry : rows.starts[row + 1]], stop - size)
        while size < stop and entry < rows.starts[row + 1]:
            value = rows.values[entry]
            is_tie = (value >= low) & (value < high) & (ties > 0)
            out.columns[size], out.values[size] = rows.columns[entry], value
            size += (value >= high) | is_tie
            ties -= is_tie
            entry += 1
        if rescale:
            kept = out.values[out.starts[row] : stop]
            total = total_of(kept)
            for index in range(len(kept)):
                kept[index] /= total
