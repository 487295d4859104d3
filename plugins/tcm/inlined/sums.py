"""Sums: of an array, of rows' lengths, and of sparse rows in a dense buffer."""

import numpy as np

from tcm.inlined import inlined
from tcm.inlined.best import keep_best
from tcm.rows import Rows


@inlined
def total_of(values: np.ndarray) -> np.float32:
    """Unlike numba's `sum`, this vectorises."""
    total = np.float32(0)
    for index in range(len(values)):
        total += values[index]
    return total


@inlined
def total_length(table: Rows, rows: np.ndarray) -> int:
    total = 0
    for row in rows:
        total += table.starts[row + 1] - table.starts[row]
    return total


@inlined
def add_scaled(table: Rows, row: int, weight: float, sums: np.ndarray) -> None:
    """sums += weight * table[row]"""
    columns = table.columns[table.starts[row] : table.starts[row + 1]]
    values = table.values[table.starts[row] : table.starts[row + 1]]
    for entry in range(len(columns)):
        sums[np.uint32(columns[entry])] += weight * values[entry]


@inlined
def add_row(
    table: Rows, row: int, weight: float, sums: np.ndarray, touched: np.ndarray, count: int
) -> int:
    """`add_scaled`, while `touched` lists the sums above 0. Returns their new count."""
    columns = table.columns[table.starts[row] : table.starts[row + 1]]
    values = table.values[table.starts[row] : table.starts[row + 1]]
    for entry in range(len(columns)):
        column, term = np.uint32(columns[entry]), weight * values[entry]
        so_far = sums[column]
        touched[np.uint64(count)] = column
        count += (so_far == 0) & (term > 0)
        sums[column] = so_far + term
    return count


@inlined
def drain(
    sums: np.ndarray, touched: np.ndarray, spare: np.ndarray, best: np.ndarray, kept: np.ndarray
) -> None:
    """Fill a falling list with the highest sums, and zero them all. `touched` may repeat."""
    for index, place in enumerate(touched):
        spare[index] = sums[np.uint32(place)]
        sums[np.uint32(place)] = 0
    keep_best(spare[: len(touched)], best, kept)
    for slot in range(len(best)):
        if best[slot] >= 0:
            best[slot] = touched[best[slot]]
