"""Rows of cells under a header, which is what CSV files and workbooks both hold."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter

import numpy as np
import pyarrow as pa

from tcm.dumps.limits import FileError
from tcm.dumps.readers.sheet import Batch, Sheet, key_of, places_of

HEAD_ROWS = 30
SHORT_ROW = "fewer cells than the header"
LONE_CELL = "one cell, where the header has more"
LONG_ROW = "more cells than the header: a column's name is missing, or a separator is not quoted"
BROKEN_QUOTES = "a quote is not closed, or not doubled"

Row = tuple[int, list[str] | None]  # a line and its cells, which are None if they cannot be told
IsHeader = Callable[[Sequence[str]], bool]


def grid_sheet(name: str, blocks: Iterator[list[Row]], is_header: IsHeader) -> Sheet:
    """The rows under the first header. With no header, the widest early row names the columns."""
    first = next(blocks, [])
    head = [(line, cells) for line, cells in first[:HEAD_ROWS] if cells and _filled(cells)]
    found = next((row for row in head if is_header(row[1])), None)
    if found is None:
        widest = max((cells for _, cells in head), key=_filled, default=[])
        return Sheet(name, widest, lambda _: iter(()))
    line, header = found
    if any(_filled(cells) >= _filled(header) for above, cells in head if above < line):
        raise FileError(
            f"the header is on line {line}, under text that could be a title or could be data. "
            "Remove the lines above the header."
        )
    start = first.index(found) + 1
    body = chain([first[start:]], blocks)
    return Sheet(name, header, partial(_batches, header, start - 1, body, is_header))


def _batches(
    header: list[str],
    titles: int,
    blocks: Iterator[list[Row]],
    is_header: IsHeader,
    wanted: Sequence[str],
) -> Iterator[Batch]:
    if titles:
        yield _batch(header, [(0, [])] * titles, wanted)
    for rows in blocks:
        start = 0
        for place in _header_places(header, rows, wanted, is_header):
            yield _batch(header, [*rows[start:place], (0, [])], wanted)
            header, start = rows[place][1] or header, place + 1
        yield _batch(header, rows[start:], wanted)


def _header_places(
    header: list[str], rows: list[Row], wanted: Sequence[str], is_header: IsHeader
) -> list[int]:
    """Where a header comes again, as when files are joined. Its columns may have moved."""
    names = [*wanted, *map(str.strip, header)]
    spellings = {*header, *names, *map(str.upper, names), *map(str.title, names)} - {""}
    keys = set(map(key_of, spellings))
    return [
        place
        for place, (_, cells) in enumerate(rows)
        if cells
        and not spellings.isdisjoint(cells)
        and sum(key_of(cell) in keys for cell in cells) > _filled(cells) / 2
        and is_header(cells)
    ]


def _batch(header: list[str], rows: list[Row], wanted: Sequence[str]) -> Batch:
    places = places_of(wanted, header)
    width, needed = len(header), max(place or 0 for place in places) + 1
    good: list[Row] = []
    unreadable = []
    # When most rows overflow, even those that end in an empty cell may have been shifted.
    longer = [cells for _, cells in rows if cells and len(cells) > width]
    shifted = len(longer) > len(rows) / 2 and any(_filled(cells[width:]) for cells in longer)
    for row in rows:
        line, cells = row
        if cells is None:
            unreadable.append((line, BROKEN_QUOTES))
        elif not (cells and (cells[0].strip() or _filled(cells))):
            continue
        elif len(cells) < needed:
            unreadable.append((line, LONE_CELL if len(cells) == 1 else SHORT_ROW))
        elif len(cells) > width and (shifted or _filled(cells[width:])):
            unreadable.append((line, LONG_ROW))
        else:
            good.append(row)
    kept = list(map(itemgetter(1), good))
    columns = [
        pa.nulls(len(kept), pa.string())
        if place is None
        else pa.array(list(map(itemgetter(place), kept)), pa.string())
        for place in places
    ]
    lines = np.fromiter(map(itemgetter(0), good), np.int64, len(good))
    return Batch(lines, columns, unreadable, len(rows) - len(good) - len(unreadable))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
