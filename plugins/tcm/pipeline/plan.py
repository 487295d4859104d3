"""Freezing a run's inputs. Whatever changes later, each of its stages sees the same ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tcm.errors import TcmError
from tcm.hierarchy import known
from tcm.pipeline import deletions, inbox
from tcm.pipeline.dump import Dump, identify
from tcm.pipeline.identity import digest, program_digest, shaping_settings
from tcm.pipeline.ledger import Ledger
from tcm.pipeline.manifest import read_manifest
from tcm.pipeline.retention import tidy
from tcm.pipeline.run import PLAN
from tcm.settings import Settings, read_settings
from tcm.storage import share
from tcm.workspace import Workspace, atomic_folder, write_json


class NothingToDoError(TcmError):
    """A scheduled run is skipped. For one that somebody asked for, it is an error."""


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    run_id: str
    time: datetime
    scheduled: bool
    dumps: list[str]  # none means the inbox, or the ledger
    changes: Mapping[str, Any]  # to the workspace's settings

    def folder(self, kind: str) -> Path:
        """The same for every try of a run; later requests sort later."""
        name = f"{self.time.astimezone(UTC):%Y%m%dT%H%M%S%f}-{digest(self.run_id)[:6]}"
        return self.workspace.runs / f"{kind}-{name}"

    def settings(self) -> Settings:
        return read_settings(self.workspace.settings_file).updated(self.changes)

    def named_dumps(self, settings: Settings) -> list[Dump]:
        folders = [self.workspace.root / Path(dump).expanduser() for dump in self.dumps]
        return [identify(folder.resolve(), self.workspace, settings) for folder in folders]


def freeze(kind: str, request: Request) -> Path:
    """The folder of the requested `ingest`, `build` or `compare` run, with its plan in it."""
    workspace, folder = request.workspace, request.folder(kind)
    workspace.create()
    if not folder.exists():
        tidy(workspace, request.settings())
        planner = {"ingest": _plan_ingest, "build": _plan_build, "compare": _plan_compare}[kind]
        with Ledger.edit(workspace) as ledger, atomic_folder(folder) as out:
            write_json(out / PLAN, planner(request, ledger, out))
    return folder


def _plan_ingest(request: Request, ledger: Ledger, out: Path) -> dict[str, Any]:
    settings = request.settings()
    _with_known_tree(settings, request.workspace)  # A mistake costs nothing yet.
    named = request.named_dumps(settings)
    found, problems = (named, []) if named else inbox.scan(request.workspace, ledger, settings)
    return {
        "settings": settings.as_json(),
        "dumps": found,
        "problems": problems,
        "request": {"dumps": [dump["path"] for dump in named], **request.changes},
        "time": request.time.isoformat(),
    }


def _plan_build(request: Request, ledger: Ledger, out: Path) -> dict[str, Any]:
    workspace = request.workspace
    settings, known_tree = _with_known_tree(request.settings(), workspace)
    dumps = request.named_dumps(settings) or _standing_dumps(request, ledger)
    for dump in dumps:
        if not inbox.passed_marker(workspace, dump).exists():
            raise TcmError(f"{dump['path']} has not been ingested. Trigger tcm_ingest with it.")
    deleted = deletions.recorded(workspace)
    inputs = [dump["id"] for dump in dumps], deleted, known_tree
    return {
        "key": digest(program_digest(), shaping_settings(settings), inputs),
        "settings": settings.as_json(),
        "dumps": dumps,
        "deletions": deleted,
    }


def _standing_dumps(request: Request, ledger: Ledger) -> list[Dump]:
    """The ledger's; in a workspace that never had one, the current release's."""
    workspace = request.workspace
    if request.scheduled and not ledger.has_news:
        raise NothingToDoError("No dump has come or gone since the last build.")
    if ledger.dumps:
        ledger.built = ledger.ids
        return ledger.dumps
    if workspace.current.exists() and not ledger.forgotten:
        return read_manifest(workspace.current)["dumps"]
    raise TcmError(
        "There is no dump to build from. Name one, as in `tcm run DUMP`, or put one in "
        f"{workspace.inbox} with a `_SUCCESS` file in it."
    )


def _with_known_tree(settings: Settings, workspace: Workspace) -> tuple[Settings, str]:
    """The settings with a path that any worker can follow, and the tree's content."""
    if not settings.known_tree:
        return settings, ""
    file = workspace.root / Path(settings.known_tree).expanduser()
    known.read(file)
    return replace(settings, known_tree=str(file)), file.read_bytes().hex()


def _plan_compare(request: Request, ledger: Ledger, out: Path) -> dict[str, Any]:
    release = request.workspace.current.resolve()
    if not release.exists():
        raise NothingToDoError(
            "There is no release to compare methods on. Make one with `tcm run`."
        )
    manifest = read_manifest(release)
    settings = request.settings().updated(
        shaping_settings(Settings().updated(manifest["settings"]))
    )
    share(release, out / "release")
    return {
        "key": digest(program_digest(), manifest["key"]),
        "settings": settings.as_json(),
        "dumps": [],
        "compared": manifest["release"],
    }
