"""From the filtered tables to a `Corpus`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.counting import Entries, as_listed, summed, word_counts
from tcm.corpus.filter import MERGED_TABLES, apply_filter
from tcm.corpus.texts import Texts
from tcm.database import Connection, attach, connect, query
from tcm.rows import Rows
from tcm.settings import Settings

_BATCH_ROWS = {"description": 1 << 19, "messages": 1 << 18, "tags": 1 << 23, "follows": 1 << 23}


def encode(connection: Connection, threads: int) -> Corpus:
    """Number the users, words and tags of a connection that `apply_filter` has been through."""
    connection.execute("set arrow_large_buffer_size = true")  # A batch's texts may pass 2 GB.
    connection.execute(query("corpus/numbers"))
    users, tags, words = (
        connection.table(f"{kind}_numbers").to_arrow_table() for kind in ("user", "tag", "word")
    )
    vocabulary = words["word"].combine_chunks()

    def rows(part: str, width: int, entries_of: Callable[[pa.RecordBatch], Entries]) -> Rows:
        batches = connection.sql(query(f"corpus/{part}")).to_arrow_reader(_BATCH_ROWS[part])
        return summed(batches, entries_of, (len(users), width), threads)

    follows = rows("follows", len(users), as_listed)
    return Corpus(
        user_ids=Texts.from_arrow(users["user_id"]),
        words=Texts.from_arrow(words["word"]),
        tags=Texts.from_arrow(tags["tag"]),
        tag_names=Texts.from_arrow(tags["shown_as"]),
        profiles=Profiles(
            description=rows(
                "description", len(words), partial(word_counts, vocabulary, once=False)
            ),
            messages=rows("messages", len(words), partial(word_counts, vocabulary, once=True)),
            tags=rows("tags", len(tags), as_listed),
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
