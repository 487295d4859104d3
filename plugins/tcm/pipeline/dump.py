"""A dump as a run's plan and the ledger record it."""

from pathlib import Path
from typing import TypedDict

from tcm.dumps.ingest import fingerprint
from tcm.pipeline.identity import digest, program_digest
from tcm.settings import Settings
from tcm.workspace import Workspace


class Dump(TypedDict):
    name: str
    path: str
    files: str  # changes with the dump's files
    fingerprint: str  # changes with them, and with the settings that they are read by
    id: str  # changes with these and the program; names its folder under `ingested/`


def identify(folder: Path, workspace: Workspace, settings: Settings) -> Dump:
    workspace.check_dump(folder)
    reading = fingerprint(folder, settings)
    return Dump(
        name=folder.name,
        path=str(folder),
        files=fingerprint(folder, Settings()),
        fingerprint=reading,
        id=digest(str(folder), reading, program_digest()),
    )
