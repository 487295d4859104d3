"""From a query's batches to sparse rows of counts."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from tcm.parallel import streamed
from tcm.rows import Rows

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns and amounts


def as_listed(batch: pa.RecordBatch) -> Entries:
    owners, items, amounts = (column.to_numpy() for column in batch.columns)
    return owners, items, amounts


def word_counts(vocabulary: pa.Array, batch: pa.RecordBatch, once: bool) -> Entries:
    """How often each user's texts use each word; with `once`, how many of their texts do."""
    split = pc.split_pattern(batch["words"], " ")
    words = pc.index_in(split.flatten(), vocabulary).fill_null(-1).to_numpy()
    is_known = words >= 0
    texts, words = pc.list_parent_indices(split).to_numpy()[is_known], words[is_known]
    if once:
        texts, words, _ = _counted(texts, words)
    return _counted(batch["owner_place"].to_numpy()[texts], words)


def _counted(rows: np.ndarray, columns: np.ndarray) -> Entries:
    pairs, counts = np.unique(rows.astype(np.int64) << 32 | columns, return_counts=True)
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts.astype(np.float32)


def summed(
    batches: pa.RecordBatchReader,
    entries_of: Callable[[pa.RecordBatch], Entries],
    shape: tuple[int, int],
    threads: int,
) -> Rows:
    """Sparse sums beat SQL's group and order, in time and in memory."""

    def matrix(batch: pa.RecordBatch) -> csr_array:
        rows, columns, amounts = entries_of(batch)
        return csr_array((amounts, (rows, columns)), shape=shape)

    parts = [csr_array(shape, dtype=np.float32), *streamed(matrix, batches, threads)]
    while len(parts) > 1:
        parts.append(parts.pop(0) + parts.pop(0))
    return Rows.from_scipy(parts[0])
