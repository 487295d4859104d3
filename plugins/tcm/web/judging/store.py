"""Judgements on disk: one JSON file each, in a folder that retention never touches."""

import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from tcm.errors import NotFoundError
from tcm.workspace import Workspace, read_json, write_json

Record = dict[str, Any]

_OPEN_SECONDS = 24 * 3600


class Store:
    """One study's trials. An open one holds what the judge's browser must not learn."""

    def __init__(self, workspace: Workspace, study: str) -> None:
        self._judged = workspace.judgements / study
        self._open = self._judged / "open"

    def begin(self, judge: str, release: str, hidden: Record) -> uuid.UUID:
        for folder in (self._judged.parent, self._judged, self._open):
            folder.mkdir(mode=0o700, exist_ok=True)
        self._drop_abandoned()
        trial = uuid.uuid4()
        record = {"trial": str(trial), "judge": judge, "release": release, **hidden}
        write_json(self._open / f"{trial}.json", record)
        return trial

    def resume(self, trial: uuid.UUID, judge: str) -> Record:
        with suppress(FileNotFoundError):
            record = read_json(self._open / f"{trial}.json")
            if record["judge"] == judge:
                return record
        raise NotFoundError("This trial is not open: it was answered, or is over a day old.")

    def finish(self, record: Record) -> None:
        name, now = f"{record['trial']}.json", datetime.now(UTC).isoformat(timespec="milliseconds")
        write_json(self._judged / name, {"time": now, **record})
        (self._open / name).unlink(missing_ok=True)

    def judgements(self) -> list[Record]:
        """Oldest first."""
        records = map(read_json, self._judged.glob("*.json"))
        return sorted(records, key=lambda record: (record["time"], record["trial"]))

    def _drop_abandoned(self) -> None:
        for file in self._open.iterdir():
            with suppress(FileNotFoundError):
                if time.time() - file.stat().st_mtime > _OPEN_SECONDS:
                    file.unlink()
