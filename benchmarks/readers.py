"""How long each reader takes to ingest the same generated posts."""

import csv
import json
import random
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook

from benchmarks.measuring import median_seconds
from tcm.dumps.ingest import ingest_dump
from tcm.settings import Settings

Posts = Sequence[dict[str, str]]

_PHRASES = (
    "今天天气很好",
    "一起去公园散步",
    "新买的相机到了",
    "周末去看演唱会",
    "Python",
    "coffee",
)
_POSTS_A_USER = 30
_WORKBOOK_ROWS = 1_048_575


def time_readers(scratch: Path, rows: int) -> dict[str, float]:
    """Seconds to read, clean and store `rows` posts in each form, and to segment them.

    The forms are timed without segmenting, which costs the same for all. A workbook gets no more
    rows than Excel allows.
    """
    posts = _posts(rows)
    writers: dict[str, Callable[[Path, Posts], None]] = {
        "jsonl": _write_lines,
        "jsonl.gz": partial(_write_lines, suffix=".gz"),
        "jsonl.zst": partial(_write_lines, suffix=".zst"),
        "csv": _write_csv,
        "csv, GBK": partial(_write_csv, encoding="gbk"),
        "csv, UTF-16": partial(_write_csv, encoding="utf-16"),
        "parquet": _write_parquet,
        "xlsx": _write_workbook,
        "a CSV file a user": _write_crawler_tables,
        "a JSON file a user": _write_crawler_documents,
    }
    seconds = {form: _timed(scratch, write, posts, False) for form, write in writers.items()}
    return seconds | {"jsonl, segmented": _timed(scratch, _write_lines, posts, True)}


def _timed(
    scratch: Path, write: Callable[[Path, Posts], None], posts: Posts, segment: bool
) -> float:
    dump = scratch / "readers" / "dump"
    dump.mkdir(parents=True)
    try:
        write(dump, posts)
        out = dump.with_name("ingested")
        return median_seconds(lambda: ingest_dump(dump, out, Settings(), segment=segment))
    finally:
        shutil.rmtree(dump.parent)


def _posts(rows: int) -> Posts:
    choices = random.Random(0).choices
    return [
        {
            "user_id": str(10**9 + row // _POSTS_A_USER),
            "message_id": str(475 * 10**13 + row),
            "text": "，".join(choices(_PHRASES, k=6)),
        }
        for row in range(rows)
    ]


def _write_lines(dump: Path, posts: Posts, suffix: str = "") -> None:
    with pa.output_stream(dump / f"messages.jsonl{suffix}", buffer_size=1 << 20) as stream:
        for post in posts:
            stream.write(f"{json.dumps(post, ensure_ascii=False)}\n".encode())


def _write_csv(dump: Path, posts: Posts, encoding: str = "utf-8") -> None:
    with (dump / "messages.csv").open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream).writerows([posts[0], *(post.values() for post in posts)])


def _write_parquet(dump: Path, posts: Posts) -> None:
    pq.write_table(pa.Table.from_pylist(posts), dump / "messages.parquet")


def _write_workbook(dump: Path, posts: Posts) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.append(list(posts[0]))
    for post in posts[:_WORKBOOK_ROWS]:
        sheet.append(list(post.values()))
    workbook.save(dump / "messages.xlsx")


def _by_user(posts: Posts) -> dict[str, Posts]:
    starts = range(0, len(posts), _POSTS_A_USER)
    return {posts[start]["user_id"]: posts[start : start + _POSTS_A_USER] for start in starts}


def _write_crawler_tables(dump: Path, posts: Posts) -> None:
    for user, own in _by_user(posts).items():
        lines = "".join(f"{post['message_id']}\t,{post['text']}\n" for post in own)
        (dump / f"{user}.csv").write_text(f"id,正文\n{lines}", "utf-8-sig")


def _write_crawler_documents(dump: Path, posts: Posts) -> None:
    for user, own in _by_user(posts).items():
        weibo = [{"id": post["message_id"], "text": post["text"]} for post in own]
        document = {"user": {"id": user, "description": ""}, "weibo": weibo}
        (dump / f"{user}.json").write_text(json.dumps(document, ensure_ascii=False), "utf-8")
