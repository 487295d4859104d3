"""Keeping each row's largest entries, which bounds the work that one user can cause."""

import numpy as np

from tcm.parallel import lean_kernel
from tcm.rows import Rows

_HALVINGS = 12


def largest(rows: Rows, most: int, rescale: bool, chosen: np.ndarray | None = None) -> Rows:
    """At most `most` entries of each chosen row, in their order; with `rescale`, summing to 1."""
    chosen = np.arange(rows.height, dtype=np.int32) if chosen is None else chosen
    starts = np.zeros(len(chosen) + 1, np.int64)
    np.minimum(rows.starts[chosen + 1] - rows.starts[chosen], most).cumsum(out=starts[1:])
    # The kernel writes each entry before it knows whether to keep it, so it needs a spare place.
    out = Rows(starts, np.empty(starts[-1] + 1, np.int32), np.empty(starts[-1] + 1, np.float32))
    _keep_largest(rows, chosen, rescale, out)
    return Rows(starts, out.columns[:-1], out.values[:-1])


@lean_kernel
def _keep_largest(rows: Rows, chosen: np.ndarray, rescale: bool, out: Rows) -> None:
    for index in range(len(chosen)):
        first, last = rows.starts[chosen[index]], rows.starts[chosen[index] + 1]
        size, stop = out.starts[index], out.starts[index + 1]
        low, high, ties = _cut(rows.values[first:last], stop - size)
        for entry in range(first, last):
            value = rows.values[entry]
            is_tie = (value >= low) & (value < high) & (ties > 0)
            out.columns[size], out.values[size] = rows.columns[entry], value
            size += (value >= high) | is_tie
            ties -= is_tie
        if rescale:
            kept = out.values[out.starts[index] : stop]
            total = np.float32(0)
            for entry in range(len(kept)):
                total += kept[entry]
            for entry in range(len(kept)):
                kept[entry] /= total


@lean_kernel
def _cut(values: np.ndarray, wanted: int) -> tuple[np.float32, np.float32, int]:
    """Bounds on the `wanted`th largest of values up to 1, and how many to take between them."""
    if len(values) <= wanted:
        return np.float32(0), np.float32(0), 0
    low, high, above = np.float32(1e-9), np.float32(2), 0
    for _ in range(_HALVINGS):
        middle, count = np.sqrt(low * high), np.int32(0)
        for entry in range(len(values)):
            count += np.int32(values[entry] >= middle)
        if count > wanted:
            low = middle
        else:
            high, above = middle, int(count)
    return (low if low > np.float32(1e-9) else np.float32(0)), high, wanted - above
