"""From the filtered tables to a `Corpus`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.sparse import csr_array

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.filter import MERGED_TABLES, apply_filter
from tcm.corpus.texts import Texts
from tcm.database import Connection, attach, connect, query
from tcm.rows import Rows
from tcm.settings import Settings

_BATCH_ENTRIES = 1 << 23


def encode(connection: Connection) -> Corpus:
    """Number the users, words and tags of a connection that `apply_filter` has been through."""
    connection.execute(query("corpus/numbers"))
    users, tags, words = (
        connection.table(f"{kind}_numbers").to_arrow_table() for kind in ("user", "tag", "word")
    )
    follows = _rows(connection, "follows", len(users), len(users))
    return Corpus(
        user_ids=Texts.from_arrow(users["user_id"]),
        words=Texts.from_arrow(words["word"]),
        tags=Texts.from_arrow(tags["tag"]),
        tag_names=Texts.from_arrow(tags["shown_as"]),
        profiles=Profiles(
            description=_rows(connection, "description", len(users), len(words)),
            messages=_rows(connection, "messages", len(users), len(words)),
            tags=_rows(connection, "tags", len(users), len(tags)),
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
        return encode(connection)


def _rows(connection: Connection, part: str, height: int, width: int) -> Rows:
    """Sum a query's (row, column, amount) entries. A counting sort beats SQL's group and order."""
    parts = [csr_array((height, width), dtype=np.float32)]
    for batch in connection.sql(query(f"corpus/{part}")).to_arrow_reader(_BATCH_ENTRIES):
        owners, items, amounts = (column.to_numpy() for column in batch.columns)
        parts.append(csr_array((amounts, (owners, items)), shape=(height, width)))
    while len(parts) > 1:
        parts.append(parts.pop(0) + parts.pop(0))
    return Rows.from_scipy(parts[0])
