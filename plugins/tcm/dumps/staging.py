"""Cleaned rows and rejected ones, written to scratch files as they are read."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tcm.dumps.cleaning import rows_of
from tcm.dumps.formats import OWNER, Format
from tcm.dumps.readers.sheet import Batch, key_of
from tcm.dumps.tags import tag_rows

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int64(), pa.bool_()
_USER = {"position": _NUMBER, "user_id": _TEXT}
_SCHEMAS = {
    "users": {**_USER, "description": _TEXT, "secondary": _FLAG},
    "tags": {**_USER, "tag": _TEXT, "spelling": _TEXT, "count": _NUMBER, "whole_set": _FLAG},
    "messages": {**_USER, "message_id": _TEXT, "text": _TEXT},
    "follows": {"follower_id": _TEXT, "followee_id": _TEXT, "secondary": _FLAG},
    "deleted_users": {"user_id": _TEXT},
    "rejected": {"table_name": _TEXT, "file": _TEXT, "line": _NUMBER, "reason": _TEXT},
}
STAGED = tuple(f"staged_{table}" for table in _SCHEMAS)
# Small files are cleaned together, so that each does not pay the fixed cost of a batch.
_PENDING_BYTES = 1 << 22
_PENDING_BATCHES = 500


class Staging(ExitStack):
    """Writes `staged_<table>.parquet`. `position` numbers the rows in the order of reading."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.rejected: Counter[str] = Counter()
        self._folder = folder
        self._position = 0
        self._pending: dict[Format, list[pa.Table]] = {}
        self._pending_bytes: Counter[Format] = Counter()

    def __enter__(self) -> Self:
        self._writers = {
            table: self.enter_context(
                pq.ParquetWriter(
                    self._folder / f"staged_{table}.parquet",
                    pa.schema(columns),
                    use_dictionary=False,
                    write_statistics=False,
                )
            )
            for table, columns in _SCHEMAS.items()
        }
        return self

    def add(self, format_: Format, file: str, owner: str, batch: Batch) -> None:
        size = len(batch.lines)
        cells = pa.table(
            {
                "position": np.arange(self._position, self._position + size),
                "file": pa.repeat(file, size),
                "line": batch.lines,
                f"cell {OWNER}": pa.repeat(owner, size),
                **{
                    f"cell {key_of(name)}": column
                    for name, column in zip(format_.wanted, batch.cells, strict=True)
                },
            }
        )
        self._position += size
        pending = self._pending.setdefault(format_, [])
        pending.append(cells)
        self._pending_bytes[format_] += cells.nbytes
        if self._pending_bytes[format_] > _PENDING_BYTES or len(pending) > _PENDING_BATCHES:
            self._clean(format_)

    def add_unreadable(self, table: str, file: str, rows: Sequence[tuple[int, str]]) -> None:
        if rows:
            lines, reasons = zip(*rows, strict=True)
            self._reject(
                table, pa.table({"file": [file] * len(rows), "line": lines, "reason": reasons})
            )

    def flush(self) -> None:
        for format_ in list(self._pending):
            self._clean(format_)

    def _clean(self, format_: Format) -> None:
        cells = pa.concat_tables(self._pending.pop(format_)).combine_chunks()
        del self._pending_bytes[format_]
        for feed in format_.feeds:
            rows = rows_of(feed, cells, is_crawler=format_.is_crawler)
            if rows["reason"].null_count < len(rows):
                is_sound = rows["reason"].is_null()
                if feed is format_.feeds[0]:  # a line is rejected once, in its file's own table
                    self._reject(feed.table, rows.filter(pc.invert(is_sound)))
                rows = rows.filter(is_sound)
            if "tags" in rows.column_names:
                self._write("tags", tag_rows(rows, whole_set=feed.table == "users"))
            if feed.table != "tags":
                self._write(feed.table, rows)

    def _reject(self, table: str, rows: pa.Table) -> None:
        self.rejected[table] += len(rows)
        self._write("rejected", rows.append_column("table_name", pa.repeat(table, len(rows))))

    def _write(self, table: str, rows: pa.Table) -> None:
        if len(rows):
            self._writers[table].write_table(rows.select(list(_SCHEMAS[table])))
