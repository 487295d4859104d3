"""One dump, as its crawler wrote it, to five clean tables and an account of every row."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow.parquet as pq

from tcm.database import Connection, attach, connect, query
from tcm.dumps import limits
from tcm.dumps.files import files_of
from tcm.dumps.reading import Reading
from tcm.dumps.report import report_of
from tcm.dumps.segmenting import BATCH_ROWS, WordsOf, all_words, any_word, with_words
from tcm.dumps.staging import STAGED, Staging
from tcm.errors import TcmError
from tcm.settings import Settings

_MEMORY_GB_A_THREAD = 0.25  # finding repeats spills to disk beyond this


def fingerprint(dump: Path, settings: Settings) -> str:
    """Changes with any file's name, size or time of writing, and with a setting for reading."""
    files = [(name, file.stat()) for name, file in files_of(dump) if file.exists()]
    state = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
    reading = [settings.encoding, sorted(settings.columns.items())]
    return hashlib.sha256(json.dumps([state, reading]).encode()).hexdigest()


def ingest_dump(
    dump: Path, out: Path, settings: Settings, *, segment: bool = True
) -> dict[str, Any]:
    """Write the tables, `rejected.parquet` and the report into `out`, and return the report.

    Without `segment`, which is most of the work, `words` only tells whether a text has any.
    """
    out.mkdir(parents=True, exist_ok=True)
    words_of = all_words if segment else any_word
    memory_gb = min(settings.memory_gb, _MEMORY_GB_A_THREAD * (settings.thread_count + 1))
    settings = replace(settings, memory_gb=memory_gb)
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
            _write_tables(connection, out, words_of, settings.thread_count)
        except TcmError as error:
            raise TcmError(f"Cannot read the dump {dump.name}. {error}") from error
        report = report_of(connection, dump, reading, staging.rejected)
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
        connection.sql(query(f"ingest/{table}")).write_parquet(str(out / f"{table}.parquet"))
    attach(connection, out, "tags", "follows", "deleted_users", "rejected")
    overtagged = connection.sql(query("ingest/overtagged"), params={"most": limits.TAGS_A_USER})
    if found := overtagged.fetchall():
        user, tags = found[0]
        raise TcmError(
            f"The user {user!r} has {tags:,} tags, over the limit of "
            f"{limits.TAGS_A_USER:,}. See that user_id and tag are the right columns."
        )
    for table in ("users", "messages"):
        rows = connection.sql(query(f"ingest/{table}")).to_arrow_reader(BATCH_ROWS)
        with pq.ParquetWriter(out / f"{table}.parquet", rows.schema) as writer:
            for group in with_words(rows, words_of, threads):
                writer.write_table(group)
    attach(connection, out, "users", "messages")
