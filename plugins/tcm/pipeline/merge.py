"""The first stage of a build."""

from pathlib import Path

from tcm.dumps.merge import merge_dumps
from tcm.pipeline.run import Run, Summary


def merge(run: Run, out: Path) -> Summary:
    """Merge the run's dumps into four tables. Later dumps win, and deleted users are left out."""
    plan, workspace = run.plan, run.workspace
    ingested = [workspace.ingested / dump["id"] for dump in plan["dumps"]]
    deleted = [workspace.deleted_users / name for name in plan["deletions"]]
    return merge_dumps(ingested, deleted, out, run.settings)
