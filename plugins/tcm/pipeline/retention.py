"""Removing old runs, releases and logs. Users' dumps are never touched."""

import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tcm.pipeline.ledger import Ledger
from tcm.pipeline.manifest import MANIFEST
from tcm.pipeline.releases import history
from tcm.pipeline.run import PLAN
from tcm.settings import Settings
from tcm.workspace import PARTIAL, Workspace, lock, read_json, remove_folder

log = logging.getLogger(__name__)

_DAY = 24 * 3600
_LOG_DAYS = 30
_LAST_STAGES = {"ingest": "report_problems", "build": "publish", "compare": "publish_comparison"}


def tidy(workspace: Workspace, settings: Settings) -> None:
    with workspace.locked():
        linked = {workspace.current.resolve(), workspace.comparison.resolve()}
        for folder in (workspace.releases, workspace.comparisons):
            for release in set(history(folder)[: -settings.keep_releases]) - linked:
                _remove_unless_pinned(release / MANIFEST)
        for run in _old_runs(workspace, settings.keep_runs):
            _remove_unless_pinned(run / PLAN)
        _remove_unused_tables(workspace)
        # These are written only under the workspace's lock, so their writers are dead.
        for folder in (workspace.root, workspace.runs, workspace.releases, workspace.comparisons):
            for leftover in folder.glob(f"{PARTIAL}*"):
                shutil.rmtree(leftover, ignore_errors=True)
        _remove_old_logs(workspace)


def _old_runs(workspace: Workspace, keep: int) -> Iterator[Path]:
    """Those that are over, or were abandoned a day ago, beyond the `keep` last worked on."""
    for kind, last_stage in _LAST_STAGES.items():
        runs = [plan.parent for plan in workspace.runs.glob(f"{kind}-*/{PLAN}")]
        over = [
            run
            for run in runs
            if (run / last_stage).exists() or any(run.glob("*.failure")) or _age(run) > _DAY
        ]
        yield from sorted(over, key=_age)[keep:]


def _remove_unless_pinned(file: Path) -> None:
    with suppress(BlockingIOError), lock(file, wait=False):
        log.info("Removing %s", file.parent)
        remove_folder(file.parent)


def _remove_unused_tables(workspace: Workspace) -> None:
    records = [*workspace.runs.glob(f"[!.]*/{PLAN}"), *workspace.releases.glob(f"[!.]*/{MANIFEST}")]
    records += workspace.held.glob(MANIFEST)
    used = {dump["id"] for record in records for dump in read_json(record)["dumps"]}
    used.update(Ledger.read(workspace).ids)
    for turn in workspace.ingested.glob("*.lock"):
        if turn.stem not in used:
            for folder in workspace.ingested.glob(f"*{turn.stem}*/"):
                shutil.rmtree(folder)
            turn.unlink()


def _remove_old_logs(workspace: Workspace) -> None:
    of_airflow = workspace.airflow / "logs"
    logs = [*of_airflow.glob("dag_id=*/run_id=*"), *of_airflow.glob("dag_processor/2*")]
    for folder in logs:
        if _age(folder) > _LOG_DAYS * _DAY:
            shutil.rmtree(folder, ignore_errors=True)
    for file in workspace.logs.glob("tcm-*.log"):
        if _age(file) > _LOG_DAYS * _DAY:
            file.unlink()


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime
