import json
from itertools import count
from typing import NamedTuple

import pyarrow.parquet as pq
import pytest

from tcm.dumps.ingest import ingest_dump
from tcm.dumps.merge import merge_dumps
from tcm.settings import Settings


class Result(NamedTuple):
    users: list
    tags: list
    messages: list
    follows: list
    report: dict  # of the last dump
    rejected: list
    summary: dict

    @property
    def tables(self):
        return self[:4]


class Bench:
    """Writes dumps given as {file name: content}, and takes them through ingestion."""

    def __init__(self, root):
        self.root, self._numbers = root, count()

    def write(self, files):
        """Text is written as UTF-8, a list as JSON Lines and a dict as a JSON document."""
        dump = self.root / f"抓取 [{next(self._numbers)}] (copy)"
        dump.mkdir()
        for name, content in files.items():
            if isinstance(content, list):
                content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
            elif isinstance(content, dict):
                content = json.dumps(content, ensure_ascii=False, indent=2)
            (dump / name).parent.mkdir(parents=True, exist_ok=True)
            (dump / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return dump

    def ingest(self, files, **changes):
        out = self.root / f"ingested [{next(self._numbers)}]"
        report = ingest_dump(self.write(files), out, Settings(threads=1).updated(changes))
        for rows in report["tables"].values():
            assert rows["read"] == rows["kept"] + rows["repeated"] + rows["rejected"]
        return out, report

    def merge(self, *dumps, deleted=(), **changes):
        folders, reports = zip(*(self.ingest(files, **changes) for files in dumps), strict=True)
        out = self.root / f"merged {next(self._numbers)}"
        summary = merge_dumps(folders, deleted, out, Settings(threads=1).updated(changes))
        tables = [self.rows(out, table) for table in ("users", "tags", "messages", "follows")]
        return Result(*tables, reports[-1], self.rows(folders[-1], "rejected"), summary)

    @staticmethod
    def rows(folder, table):
        rows = pq.ParquetFile(folder / f"{table}.parquet").read().to_pylist()
        return sorted((tuple(row.values()) for row in rows), key=repr)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("dumps"))
