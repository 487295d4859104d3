"""What every reader gives: sheets of rows, as text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tcm.database import Connection
from tcm.dumps.limits import FileError

BATCH_ROWS = 50_000


class Batch(NamedTuple):
    lines: np.ndarray  # where each row starts
    cells: list[pa.Array]  # for each wanted column: '' where it is empty, null where it is absent
    unreadable: Sequence[tuple[int, str]] = ()  # line and reason
    skipped: int = 0  # empty rows, titles and repeated headers


class Sheet(NamedTuple):
    """A file, a workbook's sheet, or a list in a JSON document. Read each before the next."""

    name: str  # '' for a whole file
    columns: Sequence[str]  # as written; nested keys are joined by dots
    batches: Callable[[Sequence[str]], Iterator[Batch]]  # takes the wanted columns
    owner: str = ""  # the user whom the whole document is about


class Context(NamedTuple):
    encoding: str
    connection: Connection
    is_header: Callable[[str, Sequence[str]], bool]  # for a sheet's name and a row


@lru_cache(maxsize=4096)
def key_of(column: str) -> str:
    """The form in which names are compared: `User ID`, `userId` and `user_id` are one."""
    name = unicodedata.normalize("NFKC", column).strip().lower()
    return name[:1] + re.sub(r"[\s_-]", "", name[1:])


def places_of(wanted: Sequence[str], columns: Sequence[str]) -> list[int | None]:
    """Where each wanted column is among `columns`."""
    keys, wanted = list(map(key_of, columns)), list(map(key_of, wanted))
    for key in wanted:
        if keys.count(key) > 1:
            raise FileError(f"two columns are named {columns[keys.index(key)]!r}. Rename one.")
    return [keys.index(key) if key in keys else None for key in wanted]


def paths_in(records: Iterable[Any], depth: int = 3) -> dict[str, tuple[str, ...]]:
    """The dotted name of each value in some JSON records, with the keys that lead to it."""
    paths: dict[str, tuple[str, ...]] = {}
    inner: dict[str, list[Mapping[str, Any]]] = {}
    for record in records:
        for key, value in record.items() if isinstance(record, dict) else ():
            paths[key] = (key,)
            if depth > 1 and isinstance(value, dict):
                inner.setdefault(key, []).append(value)
    for key, values in inner.items():
        for name, path in paths_in(values, depth - 1).items():
            paths.setdefault(f"{key}.{name}", (key, *path))
    return paths
