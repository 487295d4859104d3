"""One dump, as its crawler wrote it, to five clean tables and an account of every row."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tcm.database import Connection, attach, connect, query
from tcm.dumps import limits
from tcm.dumps.files import files_of
from tcm.dumps.formats import COLUMNS
from tcm.dumps.reading import Reading
from tcm.dumps.staging import STAGED, Staging
from tcm.dumps.text import NOT_WORDS, joined_words
from tcm.errors import TcmError
from tcm.settings import Settings

_READING_VERSION = 1  # raise it when the same files would give other tables
_MEMORY_GB = 1.0  # finding repeats spills to disk beyond this
_TEXT_BATCH_ROWS = 2048
_ROW_GROUP_BATCHES = 32
_NAMED_FILES = 100

WordsOf = Callable[[pa.Array], pa.Array]


def fingerprint(dump: Path, settings: Settings) -> str:
    """Changes with any file's name, size or time of writing, and with a setting for reading."""
    files = [(name, file.stat()) for name, file in files_of(dump) if file.exists()]
    state = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
    reading = [_READING_VERSION, settings.encoding, sorted(settings.columns.items())]
    return hashlib.sha256(json.dumps([str(dump.resolve()), state, reading]).encode()).hexdigest()


def ingest_dump(
    dump: Path, out: Path, settings: Settings, *, segment: bool = True
) -> dict[str, Any]:
    """Write the tables, `rejected.parquet` and the report into `out`, and return the report.

    Without `segment`, which is most of the work, `words` only tells whether a text has any.
    """
    out.mkdir(parents=True, exist_ok=True)
    settings = replace(settings, memory_gb=min(settings.memory_gb, _MEMORY_GB))
    with (
        TemporaryDirectory(prefix=".staged-", dir=out) as scratch,
        connect(settings, out) as connection,
    ):
        try:
            with Staging(Path(scratch)) as staging:
                reading = Reading(settings, connection, staging)
                reading.read(dump)
            _refuse_if_empty(reading)
            attach(connection, Path(scratch), *STAGED)
            _write_tables(connection, out, _words if segment else _any_word, settings.thread_count)
        except TcmError as error:
            raise TcmError(f"Cannot read the dump {dump.name}. {error}") from error
        report = _report(connection, dump, reading, staging)
    (out / "report.json").write_text(json.dumps(report, indent=1), "utf-8")
    unrecognised = "".join(f"{entry['file']}\n" for entry in reading.unrecognised)
    (out / "unrecognised.txt").write_text(unrecognised, "utf-8")
    return report


def _refuse_if_empty(reading: Reading) -> None:
    if not reading.tallies:
        found = [f"{entry['file']} ({entry['reason']})" for entry in reading.unrecognised[:5]]
        raise TcmError(
            f"No table was recognised in it{': ' if found else ''}{'; '.join(found)}. A dump is an "
            "unpacked folder with files such as users.csv and tags.csv, or a crawler's output."
        )


def _write_tables(connection: Connection, out: Path, words_of: WordsOf, threads: int) -> None:
    for table in ("tags", "follows", "deleted_users", "rejected"):
        connection.execute(query(f"ingest/{table}"), {"file": str(out / f"{table}.parquet")})
    attach(connection, out, "tags", "follows", "deleted_users", "rejected")
    for user, tags in connection.sql(
        query("ingest/overtagged"), params={"most": limits.TAGS_A_USER}
    ).fetchall():
        raise TcmError(
            f"The user {user!r} has {tags:,} tags, over the limit of "
            f"{limits.TAGS_A_USER:,}. See that user_id and tag are the right columns."
        )
    for table in ("users", "messages"):
        rows = connection.sql(query(f"ingest/{table}")).to_arrow_reader(_TEXT_BATCH_ROWS)
        with pq.ParquetWriter(out / f"{table}.parquet", rows.schema) as writer:
            for group in _with_words(rows, words_of, threads):
                writer.write_table(group)
    attach(connection, out, "users", "messages")


def _with_words(rows: pa.RecordBatchReader, words_of: WordsOf, threads: int) -> Iterator[pa.Table]:
    """`rows` with the text in `words` made words. The segmenter releases the GIL."""
    place = rows.schema.get_field_index("words")

    def convert(batch: pa.RecordBatch) -> pa.RecordBatch:
        return batch.set_column(place, "words", words_of(batch[place]))

    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[pa.RecordBatch]] = deque()
        for batch in rows:
            pending.append(pool.submit(convert, batch))
            if len(pending) == _ROW_GROUP_BATCHES + 2 * threads:
                done = [pending.popleft().result() for _ in range(_ROW_GROUP_BATCHES)]
                yield pa.Table.from_batches(done)
        yield pa.Table.from_batches([future.result() for future in pending], rows.schema)


def _words(texts: pa.Array) -> pa.Array:
    words = pa.array(joined_words(texts.fill_null("").to_pylist()), pa.string())
    return pc.if_else(texts.is_null(), None, words)


def _any_word(texts: pa.Array) -> pa.Array:
    bare = pc.replace_substring_regex(texts, rf"(?i){NOT_WORDS}|&#?\w+;", "")
    return pc.if_else(pc.match_substring_regex(bare, r"[\pL\pN]"), "word", "")


def _report(
    connection: Connection, dump: Path, reading: Reading, staging: Staging
) -> dict[str, Any]:
    counts = {row[0]: row[1:] for row in connection.execute(query("ingest/counts")).fetchall()}
    tables = {}
    for table in COLUMNS:
        (sound, kept), rejected = counts[table], staging.rejected[table]
        tables[table] = {
            "read": sound + rejected,
            "kept": kept,
            "repeated": sound - kept,
            "rejected": rejected,
        }
    rejections = connection.sql(query("ingest/rejections")).to_arrow_table().to_pylist()
    notices = [
        f"{dump.name}: {found['rows']:,} rows of {found['table']} were rejected "
        f"({found['reason']}), the first at {found['file']} line {found['line']}."
        for found in rejections
    ]
    if unknown := [entry["file"] for entry in reading.unrecognised]:
        more = f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else ""
        notices.append(
            f"{dump.name}: not recognised, and not read: {', '.join(unknown[:5])}{more}."
        )
    return {
        "dump": str(dump),
        "tables": tables,
        "rejections": rejections,
        "formats": [asdict(tally) for tally in reading.tallies.values()],
        "unrecognised": reading.unrecognised[:_NAMED_FILES],
        "unrecognised_files": len(reading.unrecognised),
        "notices": notices,
    }
