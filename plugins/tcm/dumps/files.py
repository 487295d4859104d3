"""Which files a dump holds, and which reader each is for."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from natsort import natsorted

from tcm.dumps.readers.delimited import read_delimited
from tcm.dumps.readers.json_lines import read_json
from tcm.dumps.readers.parquet import read_parquet
from tcm.dumps.readers.sheet import Context, Sheet
from tcm.dumps.readers.streams import COMPRESSIONS
from tcm.dumps.readers.workbook import read_workbook
from tcm.errors import TcmError
from tcm.workspace import Workspace

Reader = Callable[[Path, Context], Iterator[Sheet]]

_TEXT_READERS: dict[str, Reader] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_json),
}
_READERS = {**_TEXT_READERS, ".parquet": read_parquet, ".xlsx": read_workbook}
# Markers such as `_SUCCESS`, hidden files and Excel's lock files.
_NOT_DATA = ("_", ".", "~$")
_NOT_DATA_FOLDERS = (".", "__MACOSX", "_temporary")


def files_of(dump: Path) -> list[tuple[str, Path]]:
    """Each file with its name inside the dump, in natural order: `part-9` before `part-10`."""
    if dump.is_file():
        return [(dump.name, dump)]
    if not dump.is_dir():
        raise TcmError(f"{dump} does not exist. A dump is a folder of files.")
    files = [(_printable(file.relative_to(dump)), file) for file in _walk(dump, set())]
    return natsorted(files, key=lambda named: named[0])


def reader_of(file: Path) -> Reader | None:
    if file.suffix.lower() in COMPRESSIONS:
        return _TEXT_READERS.get(Path(file.stem).suffix.lower())
    return _READERS.get(file.suffix.lower())


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    # A link may lead back up, and a workspace may lie inside the dump that it reads.
    if folder.resolve() in seen or (seen and _is_workspace(folder)):
        return
    seen.add(folder.resolve())
    for entry in sorted(folder.iterdir()):
        if entry.is_dir():
            if not entry.name.startswith(_NOT_DATA_FOLDERS):
                yield from _walk(entry, seen)
        elif not entry.name.startswith(_NOT_DATA):
            yield entry


def _is_workspace(folder: Path) -> bool:
    workspace = Workspace(folder)
    return workspace.inbox.is_dir() and workspace.ingested.is_dir()


def _printable(path: Path) -> str:
    """Archives made on Chinese Windows unpack to names that are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")
