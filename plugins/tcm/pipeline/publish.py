"""The last stage of a build, and of a comparison."""

import logging
from pathlib import Path

from tcm.pipeline import releases
from tcm.pipeline.manifest import MANIFEST, describe, read_manifest
from tcm.pipeline.retention import tidy
from tcm.pipeline.run import Run, Summary
from tcm.storage import share
from tcm.workspace import point, write_json

log = logging.getLogger(__name__)


def publish(run: Run, out: Path) -> Summary:
    """Gather the release and make it `current` in one step.

    One that has lost too many users, or too much F@10, is held back and this task fails: to
    publish it all the same, trigger **tcm_accept**. An old run never replaces a newer release.
    """
    reason = releases.offer(run.workspace, _gather(run, out))
    log.info(reason or f"Published {run.workspace.current.resolve()}")
    tidy(run.workspace, run.settings)
    return {"notices": [reason] if reason else []}


def publish_comparison(run: Run, out: Path) -> Summary:
    """Gather the metrics and their report, and make them `comparison` in one step."""
    workspace, candidate = run.workspace, _gather(run, out)
    target = workspace.comparisons / read_manifest(candidate)["release"]
    with workspace.locked():
        if not target.exists():
            releases.store(candidate, target)
        point(workspace.comparison, releases.history(workspace.comparisons)[-1])
    tidy(workspace, run.settings)
    return {}


def _gather(run: Run, out: Path) -> Path:
    candidate = out / "candidate"
    candidate.mkdir()
    for output in run.outputs():
        if (output / "release").is_dir():
            share(output / "release", candidate)
    write_json(candidate / MANIFEST, describe(run))
    return candidate
