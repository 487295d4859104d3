"""Recognising each file of a dump, and passing its rows on to staging."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from tcm.database import Connection
from tcm.dumps.files import files_of, reader_of
from tcm.dumps.formats import Format, own_formats, recognise, table_named
from tcm.dumps.limits import FileError
from tcm.dumps.readers.grid import LONE_CELL
from tcm.dumps.readers.sheet import Context, Sheet, key_of
from tcm.dumps.staging import Staging
from tcm.errors import TcmError
from tcm.settings import Settings

_UNKNOWN_TYPE = "not CSV, TSV, JSON, JSON Lines, Parquet or .xlsx"
_UNKNOWN_COLUMNS = "not named after a table, and its columns are no known crawler's"
_SHOWN_COLUMNS = 12


@dataclass
class Tally:
    """What was read in one format."""

    format: str
    example: str
    files: int = 0
    rows: int = 0
    skipped: int = 0
    unused_columns: list[str] = field(default_factory=list)


class Reading:
    def __init__(self, settings: Settings, connection: Connection, staging: Staging) -> None:
        self.tallies: dict[Format, Tally] = {}
        self.unrecognised: list[dict[str, str]] = []
        self._own = own_formats(settings.columns)
        self._encoding = _checked_encoding(settings.encoding)
        self._connection = connection
        self._staging = staging

    def read(self, dump: Path) -> None:
        for name, file in files_of(dump):
            try:
                self._read_file(name, file)
            except FileError as error:
                raise TcmError(f"{name}: {error}") from error
        self._staging.flush()

    def _read_file(self, name: str, file: Path) -> None:
        reader = reader_of(file)
        if reader is None or not file.is_file():
            self.unrecognised.append({"file": name, "reason": _UNKNOWN_TYPE})
            return
        path = name.split("/")[::-1]

        def is_header(sheet: str, row: Sequence[str]) -> bool:
            return recognise(self._own, [sheet, *path], row) is not None

        is_empty = True
        with closing(reader(file, Context(self._encoding, self._connection, is_header))) as sheets:
            for sheet in sheets:
                if sheet.columns:
                    is_empty = False
                    self._read_sheet(name, [sheet.name, *path], sheet)
        if is_empty:
            self.unrecognised.append({"file": name, "reason": "empty"})

    def _read_sheet(self, file: str, names: list[str], sheet: Sheet) -> None:
        label = f"{file} [{sheet.name}]" if sheet.name else file
        format_ = recognise(self._own, names, sheet.columns)
        if format_ is None:
            # A workbook that is named after a table may hold notes on its other sheets.
            table = table_named(names)
            if table and not (self._last_file == file and not table_named(names[:1])):
                raise _missing_column(self._own[table], sheet.columns)
            self.unrecognised.append({"file": label, "reason": _UNKNOWN_COLUMNS})
            return
        self._last_file = file
        tally = self.tallies.setdefault(format_, Tally(format_.name, names[1]))
        tally.files += 1
        if not format_.is_crawler:
            unused = [*tally.unused_columns, *_unused(format_, sheet.columns)]
            tally.unused_columns = list(dict.fromkeys(unused))[:_SHOWN_COLUMNS]
        stem = names[1].partition(".")[0]
        owner = sheet.owner or (stem if stem.isdigit() else "")
        for batch in sheet.batches(format_.wanted):
            # Some crawlers note the time of each run on a line of its own.
            unreadable = [
                row for row in batch.unreadable if not format_.is_crawler or row[1] != LONE_CELL
            ]
            tally.rows += len(batch.lines) + len(unreadable)
            tally.skipped += batch.skipped + len(batch.unreadable) - len(unreadable)
            self._staging.add(format_, label, owner, batch)
            self._staging.add_unreadable(format_.feeds[0].table, label, unreadable)

    _last_file = ""


def _unused(format_: Format, columns: Sequence[str]) -> list[str]:
    wanted = set(map(key_of, format_.wanted))
    return [name for name in columns if name.strip() and key_of(name) not in wanted]


def _missing_column(format_: Format, columns: Sequence[str]) -> FileError:
    column = next(
        name for name in format_.feeds[0].sources if name in format_.missing(columns)[0].split("|")
    )
    found = ", ".join(repr(name[:40]) for name in columns[:_SHOWN_COLUMNS])
    return FileError(
        f"the column {column} is missing; its header reads {found}. Add or rename the column, or "
        f'give its name in settings.toml: under [columns], {format_.name}.{column} = "your name".'
    )


def _checked_encoding(encoding: str) -> str:
    try:
        if encoding != "auto":
            "".encode(encoding)
    except LookupError as error:
        raise TcmError(f"Unknown encoding {encoding!r}. Try auto, utf-8 or gb18030.") from error
    return encoding
