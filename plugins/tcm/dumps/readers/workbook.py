"""Excel workbooks, a sheet at a time."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tcm.dumps import limits
from tcm.dumps.limits import FileError
from tcm.dumps.readers.grid import Row, grid_sheet
from tcm.dumps.readers.sheet import Context, Sheet

_BLOCK_ROWS = 5000


def read_workbook(file: Path, context: Context) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    with file.open("rb") as stream:
        with _refusing_damage():
            _check_size(stream)
            workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            for sheet in workbook.worksheets:
                is_header = partial(context.is_header, sheet.title)
                yield grid_sheet(sheet.title, _blocks(sheet), is_header)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            yield
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, ValueError) as error:
        raise FileError(
            f"it is truncated or is no .xlsx workbook ({error}). Copy or save it again."
        ) from error


def _check_size(stream: io.BufferedReader) -> None:
    """Rows stream, but the table of texts that the sheets share is loaded whole."""
    members = zipfile.ZipFile(stream).infolist()
    loaded = sum(member.file_size for member in members if member.filename.count("/") < 2)
    if loaded > limits.WORKBOOK_TEXT_BYTES:
        raise FileError(
            f"its text is over the limit of {limits.WORKBOOK_TEXT_BYTES:,} bytes for a workbook. "
            "Save it as CSV."
        )


def _blocks(sheet: Any) -> Iterator[list[Row]]:
    sheet.reset_dimensions()  # some programs state too few rows
    rows = enumerate(sheet.iter_rows(), start=1)
    width = 0
    while True:
        with _refusing_damage():
            block = [(line, list(map(_text, cells))) for line, cells in islice(rows, _BLOCK_ROWS)]
        if not block:
            return
        # A workbook stores no empty cells at the end of a row, so no row is short or long.
        width = max(width, *(len(cells) for _, cells in block))
        yield [(line, cells + [""] * (width - len(cells))) for line, cells in block]


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if type(cell.value) is int and not cell.number_format.strip("0"):
        return str(cell.value).zfill(len(cell.number_format))  # shown with leading zeros
    return str(cell.value)
