"""A dump as a run's plan and the ledger record it."""

from pathlib import Path
from typing import TypedDict

from tcm.dumps.ingest import fingerprint
from tcm.errors import TcmError
from tcm.pipeline.identity import digest, program_digest
from tcm.settings import Settings


class Dump(TypedDict):
    name: str
    path: str
    files: str  # changes with the dump's files
    fingerprint: str  # changes with them, and with the settings that they are read by
    id: str  # changes with these and the program; names its folder under `ingested/`


def identify(folder: Path, settings: Settings) -> Dump:
    if not folder.is_dir():
        raise TcmError(
            f"{folder} is not a folder. A dump is a folder of tables, such as users.csv."
        )
    reading = fingerprint(folder, settings)
    return Dump(
        name=folder.name,
        path=str(folder),
        files=fingerprint(folder, Settings()),
        fingerprint=reading,
        id=digest(str(folder), reading, program_digest()),
    )
