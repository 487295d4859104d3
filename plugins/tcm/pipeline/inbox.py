"""Finding the dumps in `inbox/` that are finished and new."""

import time
from pathlib import Path

from natsort import natsorted

from tcm.errors import TcmError
from tcm.pipeline.dump import Dump, identify
from tcm.pipeline.identity import digest
from tcm.pipeline.ledger import Ledger
from tcm.settings import Settings
from tcm.workspace import Workspace, legible

FINISHED = "_SUCCESS"


def scan(workspace: Workspace, ledger: Ledger, settings: Settings) -> tuple[list[Dump], list[str]]:
    """The dumps to read, and problems not reported before, which `ledger` then remembers."""
    dumps, stuck = [], {}
    for entry in natsorted(workspace.inbox.glob("[!.]*"), key=lambda entry: entry.name):
        name = legible(entry.name)
        try:
            if (entry / FINISHED).exists():
                dumps.append(identify(entry, workspace, settings))
            elif time.time() - entry.stat().st_mtime >= settings.waiting_hours * 3600:
                stuck[name] = (
                    f"inbox/{name} has been left waiting. A dump is a folder, and is read once it "
                    f"holds a `{FINISHED}` file."
                )
        except (TcmError, OSError) as error:
            stuck[name] = f"inbox/{name} cannot be read: {error}"
    problems = [problem for name, problem in stuck.items() if name not in ledger.waiting]
    ledger.waiting = list(stuck)
    return [dump for dump in dumps if _is_new(dump, ledger, settings)], problems


def attempt(dump: Dump, settings: Settings) -> str:
    """A refused dump is tried again only when something that could change the verdict has."""
    finished = Path(dump["path"]) / FINISHED
    touched = finished.stat().st_mtime_ns if finished.exists() else None
    return digest(dump["id"], settings.max_rejected_share, touched)


def passed_marker(workspace: Workspace, dump: Dump) -> Path:
    return workspace.ingested / dump["id"] / "gate.json"


def _is_new(dump: Dump, ledger: Ledger, settings: Settings) -> bool:
    refused = ledger.refused.get(dump["name"], {}).get("attempt") == attempt(dump, settings)
    return not refused and not ledger.is_settled(dump)
