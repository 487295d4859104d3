"""Keeping the best few of many scores."""

from typing import TYPE_CHECKING

import numpy as np

from tcm.inlined import inlined

if TYPE_CHECKING:
    from tcm.rows import Rows


@inlined
def insert(item: int, score: float, items: np.ndarray, scores: np.ndarray) -> None:
    """Put an item in its place in a falling list, after its equals. The last drops off."""
    slot = len(scores) - 1
    while slot > 0 and scores[slot - 1] < score:
        items[slot], scores[slot] = items[slot - 1], scores[slot - 1]
        slot -= 1
    items[slot], scores[slot] = item, score


@inlined
def add_row(
    table: "Rows", row: int, weight: float, sums: np.ndarray, touched: np.ndarray, count: int
) -> int:
    """sums += weight * table[row]. `touched` lists the sums above 0; returns their new count."""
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
def drain(sums: np.ndarray, touched: np.ndarray, items: np.ndarray, scores: np.ndarray) -> None:
    """Insert the touched sums into a falling list, and zero them."""
    floor = scores[-1]
    for item in touched:
        score = sums[np.uint32(item)]
        sums[np.uint32(item)] = 0
        if score > floor:
            insert(item, score, items, scores)
            floor = scores[-1]
