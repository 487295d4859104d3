"""JSON Lines, parsed by DuckDB a block at a time."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcm.database import Connection, query
from tcm.dumps import limits
from tcm.dumps.readers.json_document import holds_lists, read_document
from tcm.dumps.readers.sheet import Batch, Context, Sheet, key_of, paths_in
from tcm.dumps.readers.streams import blocks_of, open_text

NOT_JSON = "not valid JSON"
_BLOCK_CHARACTERS = 1 << 22
_HEAD_CHARACTERS = 1 << 18
_CHUNK_ROWS = 8192  # DuckDB's threads share a block out by chunks
_LINES_SUFFIX = re.compile(r"\.(jsonl|ndjson)\b", re.IGNORECASE)
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[^][{}"]+')


def read_json(file: Path, context: Context) -> Iterator[Sheet]:
    """Lines or a document: database exports call both `.json`, and logs of an API both `.jsonl`."""
    with open_text(file, context.encoding) as text:
        head = text.read(_HEAD_CHARACTERS) + text.readline(_HEAD_CHARACTERS)
    if not head.strip("\ufeff \n"):
        return
    lines = head.replace("\ufeff", "").strip().split("\n")
    records = _whole_records(lines)
    begins_well = _whole_records(lines[:1]) or _LINES_SUFFIX.search(file.name)
    is_lines = records and begins_well
    if not is_lines or (holds_lists(records[0]) and not context.is_header("", list(records[0]))):
        yield from read_document(file, context)
        return
    paths = paths_in(records)
    with open_text(file, context.encoding) as text:
        blocks = blocks_of(text, _BLOCK_CHARACTERS)
        yield Sheet("", list(paths), partial(_batches, context.connection, blocks, paths))


def _whole_records(lines: Sequence[str]) -> list[dict[str, Any]]:
    records = []
    for line in lines:
        with suppress(ValueError, RecursionError):
            if line.lstrip().startswith("{"):
                records.append(json.loads(line))
    return records


def _batches(
    connection: Connection,
    blocks: Iterator[str],
    paths: dict[str, tuple[str, ...]],
    wanted: Sequence[str],
) -> Iterator[Batch]:
    spellings = [_spellings(column, paths) for column in wanted]
    pointers = [_pointer(path) for path in chain(*spellings)]
    first = 1
    for block in blocks:
        records = _split(block.encode(), first)
        rows = pa.Table.from_batches(pa.table({"record": records}).to_batches(_CHUNK_ROWS))
        connection.register("json_lines", rows)
        result = connection.sql(query("ingest/json_cells"), params={"pointers": pointers})
        cells = result.to_arrow_table()["cells"].combine_chunks()
        lines = np.arange(first, first + len(records))
        first += len(records)

        parsed = cells.is_valid().to_numpy(zero_copy_only=False)
        failed = pc.utf8_trim_whitespace(records.filter(~parsed))
        broken = lines[~parsed][pc.not_equal(failed, "").to_numpy(zero_copy_only=False)]
        cells = cells.drop_null()
        found = (pc.list_element(cells, place) for place in range(len(pointers)))
        yield Batch(
            lines[parsed],
            [pc.coalesce(*(next(found) for _ in spelled)) for spelled in spellings],
            [(line, NOT_JSON) for line in broken.tolist()],
            len(failed) - len(broken),
        )


def _spellings(column: str, paths: dict[str, tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A key that the first records lack may come later, so our own spelling is always tried."""
    seen = [path for name, path in paths.items() if key_of(name) == key_of(column)]
    return list(dict.fromkeys([*seen, tuple(column.split("."))]))


def _pointer(path: tuple[str, ...]) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)


def _split(block: bytes, first: int) -> pa.Array:
    """The lines of `block`, in place, once their nesting is known to be within the limit."""
    codes = np.frombuffer(block, np.uint8)
    starts = np.concatenate([[0], np.flatnonzero(codes[:-1] == ord("\n")) + 1, [len(block)]])
    buffers = pa.py_buffer(starts.astype(np.int32)), pa.py_buffer(block)
    records = pa.StringArray.from_buffers(len(starts) - 1, *buffers)
    openings = np.flatnonzero((codes == ord("[")) | (codes == ord("{")))
    for place in np.flatnonzero(np.diff(np.searchsorted(openings, starts)) > limits.NESTING):
        brackets = _NOT_BRACKETS.sub("", records[place].as_py())
        if max(accumulate(1 if b in "[{" else -1 for b in brackets), default=0) > limits.NESTING:
            raise limits.nested_too_deep(first + int(place))
    return records
