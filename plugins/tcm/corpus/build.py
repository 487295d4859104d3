"""From the filtered tables to a `Corpus`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.filter import MERGED_TABLES, apply_filter
from tcm.corpus.texts import Texts
from tcm.database import Connection, attach, connect, query
from tcm.parallel import streamed
from tcm.rows import Rows
from tcm.settings import Settings

_BATCH_ROWS = {"description": 1 << 19, "messages": 1 << 18, "tags": 1 << 23, "follows": 1 << 23}

_Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, columns and amounts


def encode(connection: Connection, threads: int) -> Corpus:
    """Number the users, words and tags of a connection that `apply_filter` has been through."""
    connection.execute("set arrow_large_buffer_size = true")  # A batch's texts may pass 2 GB.
    connection.execute(query("corpus/numbers"))
    users, tags, words = (
        connection.table(f"{kind}_numbers").to_arrow_table() for kind in ("user", "tag", "word")
    )
    vocabulary = words["word"].combine_chunks()

    def rows(part: str, width: int, entries_of: Callable[[pa.RecordBatch], _Entries]) -> Rows:
        batches = connection.sql(query(f"corpus/{part}")).to_arrow_reader(_BATCH_ROWS[part])
        return _summed(batches, entries_of, (len(users), width), threads)

    follows = rows("follows", len(users), _listed)
    return Corpus(
        user_ids=Texts.from_arrow(users["user_id"]),
        words=Texts.from_arrow(words["word"]),
        tags=Texts.from_arrow(tags["tag"]),
        tag_names=Texts.from_arrow(tags["shown_as"]),
        profiles=Profiles(
            description=rows("description", len(words), partial(_words, vocabulary, once=False)),
            messages=rows("messages", len(words), partial(_words, vocabulary, once=True)),
            tags=rows("tags", len(tags), _listed),
            follows=follows,
            followers=follows.transposed(len(users)),
        ),
        eligible=np.flatnonzero(users["is_eligible"].to_numpy()).astype(np.int32),
    )


def corpus_from_dump(dump: Path, settings: Settings) -> Corpus:
    """Ingest, filter and encode one dump in this process, for research and benchmarks."""
    from tcm.dumps.ingest import ingest_dump
    from tcm.dumps.merge import merge_dumps

    with TemporaryDirectory() as scratch, connect(settings) as connection:
        ingested, merged = Path(scratch, "ingested"), Path(scratch, "merged")
        ingested.mkdir()
        merged.mkdir()
        ingest_dump(dump, ingested, settings)
        merge_dumps([ingested], [], merged, settings)
        attach(connection, merged, *MERGED_TABLES)
        apply_filter(connection, settings)
        return encode(connection, settings.thread_count)


def _listed(batch: pa.RecordBatch) -> _Entries:
    owners, items, amounts = (column.to_numpy() for column in batch.columns)
    return owners, items, amounts


def _words(vocabulary: pa.Array, batch: pa.RecordBatch, once: bool) -> _Entries:
    """How often each user's texts use each word; with `once`, how many of their texts do."""
    split = pc.split_pattern(batch["words"], " ")
    words = pc.index_in(split.flatten(), vocabulary).fill_null(-1).to_numpy()
    is_known = words >= 0
    texts, words = pc.list_parent_indices(split).to_numpy()[is_known], words[is_known]
    if once:
        texts, words, _ = _counted(texts, words)
    return _counted(batch["owner_place"].to_numpy()[texts], words)


def _counted(rows: np.ndarray, columns: np.ndarray) -> _Entries:
    pairs, counts = np.unique(rows.astype(np.int64) << 32 | columns, return_counts=True)
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts.astype(np.float32)


def _summed(
    batches: pa.RecordBatchReader,
    entries_of: Callable[[pa.RecordBatch], _Entries],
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
