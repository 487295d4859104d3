"""CSV and its relatives."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from tcm.dumps import limits
from tcm.dumps.readers.grid import HEAD_ROWS, IsHeader, Row, grid_sheet
from tcm.dumps.readers.sheet import Context, Sheet
from tcm.dumps.readers.streams import blocks_of, open_text

_DELIMITERS = ",\t;|"
_BLOCK_CHARACTERS = 1 << 18
_LONGEST_HEADER = 100_000


def read_delimited(file: Path, context: Context) -> Iterator[Sheet]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    is_header = partial(context.is_header, "")
    with open_text(file, context.encoding) as text:
        blocks = blocks_of(text, _BLOCK_CHARACTERS)
        first = next(blocks, "")
        delimiter = _delimiter_of(first, is_header)
        yield grid_sheet("", _rows(chain([first], blocks), delimiter), is_header)


def _delimiter_of(block: str, is_header: IsHeader) -> str:
    """The one that makes a header of an early line; failing that, the commonest."""
    head = list(islice(io.StringIO(block[:_LONGEST_HEADER]), HEAD_ROWS))
    for line in head:
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))):
                return delimiter
    return max(_DELIMITERS, key="".join(head).count)


def _rows(blocks: Iterator[str], delimiter: str) -> Iterator[list[Row]]:
    """Each block's rows. A broken quote costs its own line, and not the rows that follow it."""
    lines: list[str] = []
    first_line = 1
    for block in chain(filter(None, blocks), [""]):
        lines += io.StringIO(block)
        rows: list[Row] = []
        done = 0
        while done < len(lines):
            start = done
            source = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    rows.append((first_line + done, cells))
                    done = start + reader.line_num
            except csv.Error:
                if block and start + reader.line_num == len(lines):
                    if sum(map(len, lines[done:])) > limits.FIELD_CHARACTERS:
                        raise limits.field_too_long(first_line + done) from None
                    break  # the row may end in the next block
                # Many programs write tab-separated text with no quoting at all.
                plain = lines[done].rstrip("\n").split("\t") if delimiter == "\t" else None
                rows.append((first_line + done, plain))
                done += 1
        lines, first_line = lines[done:], first_line + done
        if rows:
            yield rows
