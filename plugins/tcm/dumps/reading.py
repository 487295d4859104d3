"""Recognising each file of a dump, and passing its rows on to staging."""

import re
from collections.abc import Sequence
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
            except UnicodeError as error:
                raise TcmError(f"{name}: it is not {self._encoding}. Change encoding.") from error
            except PermissionError as error:
                raise TcmError(f"{name}: it may not be read. Change its permissions.") from error
        self._staging.flush()

    def _read_file(self, name: str, file: Path) -> None:
        reader = reader_of(file)
        if reader is None or not file.is_file():
            self.unrecognised.append({"file": name, "reason": _UNKNOWN_TYPE})
            return
        path = name.split("/")[::-1]

        def is_header(sheet: str, row: Sequence[str]) -> bool:
            return recognise(self._own, [sheet, *path], row) is not None

        context = Context(self._encoding, self._connection, is_header)
        others = []
        is_read = False
        for sheet in reader(file, context):
            if format_ := recognise(self._own, [sheet.name, *path], sheet.columns):
                self._read_sheet(name, sheet, format_)
                is_read = True
            elif sheet.columns:
                others.append(sheet)
        for sheet in others:
            # Notes may lie on a table's other sheets, or as text in its folder.
            names = [] if is_read else path[:1] if file.suffix == ".txt" else path
            if table := table_named([sheet.name, *names]):
                raise _missing_column(self._own[table], sheet.columns)
            self.unrecognised.append({"file": _label(name, sheet), "reason": _UNKNOWN_COLUMNS})
        if not is_read and not others:
            self.unrecognised.append({"file": name, "reason": "empty"})

    def _read_sheet(self, file: str, sheet: Sheet, format_: Format) -> None:
        label, base_name = _label(file, sheet), file.rpartition("/")[2]
        tally = self.tallies.setdefault(format_, Tally(format_.name, base_name))
        tally.files += 1
        if not format_.is_crawler:
            unused = [*tally.unused_columns, *_unused(format_, sheet.columns)]
            tally.unused_columns = list(dict.fromkeys(unused))[:_SHOWN_COLUMNS]
        owner = sheet.owner or _owner_named(base_name)
        for batch in sheet.batches(format_.wanted):
            # Some crawlers note the time of each run on a line of its own.
            unreadable = [
                row for row in batch.unreadable if not format_.is_crawler or row[1] != LONE_CELL
            ]
            tally.rows += len(batch.lines) + len(unreadable)
            tally.skipped += batch.skipped + len(batch.unreadable) - len(unreadable)
            self._staging.add(format_, label, owner, batch)
            self._staging.add_unreadable(format_.feeds[0].table, label, unreadable)


def _label(file: str, sheet: Sheet) -> str:
    return f"{file} [{sheet.name}]" if sheet.name else file


def _owner_named(file: str) -> str:
    """The user in a name such as `123.csv`, or in a copy's, such as `123 (1).csv`."""
    return "" if table_named([file]) else re.split(r"[. (]", file)[0]


def _unused(format_: Format, columns: Sequence[str]) -> list[str]:
    """An object is used if a wanted column lies inside it."""
    wanted = [f"{key_of(name)}." for name in format_.wanted]
    return [
        name
        for name in columns
        if name.strip() and not any(key.startswith(f"{key_of(name)}.") for key in wanted)
    ]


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
