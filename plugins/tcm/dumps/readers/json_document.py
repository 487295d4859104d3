"""JSON documents: a list of records, one record, or an object that holds lists of them."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import ijson
import numpy as np
import pyarrow as pa

from tcm.dumps import limits
from tcm.dumps.limits import FileError
from tcm.dumps.readers.sheet import Batch, Context, Sheet, key_of, paths_in
from tcm.dumps.readers.streams import open_text

_LISTS = {"weibo", "statuses", "users", "messages", "follows", "deleted_users"}
_LISTS |= {"data", "items", "records", "results", "rows"}
_BATCH_RECORDS = 1000
_READ_CHARACTERS = 1 << 16


class _Record(NamedTuple):
    sheet: str
    owner: str
    line: int
    value: Any


def holds_lists(record: dict[str, Any]) -> bool:
    return any(key.lower() in _LISTS and isinstance(record[key], list) for key in record)


def read_document(file: Path, context: Context) -> Iterator[Sheet]:
    with open_text(file, context.encoding) as text:
        groups = groupby(_Parser(text).records(), attrgetter("sheet", "owner"))
        for (name, owner), records in groups:
            yield _sheet(name, owner, records)


def _sheet(name: str, owner: str, records: Iterator[_Record]) -> Sheet:
    first = list(islice(records, _BATCH_RECORDS))
    columns = list(paths_in(record.value for record in first))
    return Sheet(name, columns, partial(_batches, chain(first, records)), owner)


def _batches(records: Iterator[_Record], wanted: Sequence[str]) -> Iterator[Batch]:
    while batch := list(islice(records, _BATCH_RECORDS)):
        rows = [_cells(record.value, wanted) for record in batch]
        cells = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
        yield Batch(np.array([record.line for record in batch]), cells)


def _cells(record: Any, wanted: Sequence[str]) -> list[str | None]:
    fields = _by_key(record)
    return [_cell(fields, column) for column in wanted]


def _by_key(value: Any) -> dict[str, Any]:
    return dict(zip(map(key_of, value), value.values(), strict=True)) if type(value) is dict else {}


def _cell(fields: dict[str, Any], column: str) -> str | None:
    *outer, last = map(key_of, column.split("."))
    for key in outer:
        fields = _by_key(fields.get(key))
    if last not in fields:
        return None
    if isinstance(value := fields[last], list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


class _Parser:
    """Builds one record at a time from ijson's events. It feeds ijson by lines, to number them."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._line = self._next_line = 1
        self._record_characters = 0
        self._events = ijson.basic_parse(self, multiple_values=True)

    def read(self, size: int) -> bytes:
        piece = self._text.readline(min(size, _READ_CHARACTERS))
        self._line = self._next_line
        self._next_line += piece.endswith("\n")
        self._record_characters += len(piece)
        if self._record_characters > limits.RECORD_CHARACTERS:
            raise limits.record_too_long()
        return piece.replace("\ufeff", " ").encode()

    def records(self) -> Iterator[_Record]:
        try:
            for event, _ in self._events:
                if event == "start_array":
                    yield from self._items("", "")
                elif event == "start_map":
                    yield from self._document()
        except (ijson.JSONError, UnicodeError) as error:
            raise FileError(
                f"it is truncated or is not valid JSON at line {self._line}. "
                "Copy it again, or move it out of the dump."
            ) from error

    def _document(self) -> Iterator[_Record]:
        """The lists that the object holds, and its `user`; or else the object as one record."""
        line, has_lists = self._line, False
        fields: dict[str, Any] = {}
        for event, key in self._events:
            if event == "end_map":
                break
            event, value = next(self._events)
            if event == "start_array" and key.lower() in _LISTS:
                has_lists = True
                yield from self._items(key, _cell(_by_key(fields), "user.id") or "")
            else:
                fields[key] = self._value(event, value, 2)
        self._record_characters = 0
        if not has_lists:
            yield _Record("", "", line, fields)
            return
        for key, value in fields.items():
            if key == "user" or isinstance(value, list):
                records = value if isinstance(value, list) else [value]
                yield from (_Record(key, "", line, record) for record in records)

    def _items(self, sheet: str, owner: str) -> Iterator[_Record]:
        for event, value in self._events:
            if event == "end_array":
                return
            self._record_characters = 0
            yield _Record(sheet, owner, self._line, self._value(event, value, 2))

    def _value(self, event: str, value: Any, depth: int) -> Any:
        if not event.startswith("start"):
            return value
        if depth > limits.NESTING:
            raise limits.nested_too_deep(self._line)
        items = []
        for inner, value in self._events:
            if inner[0] == "e":  # end_map or end_array
                break
            items.append(self._value(inner, value, depth + 1) if inner[:3] == "sta" else value)
        return items if event == "start_array" else dict(zip(items[::2], items[1::2], strict=True))
