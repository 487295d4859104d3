"""The workspace's lasting record of deleted users. Nothing ever takes an id off it."""

from pathlib import Path

import pyarrow.parquet as pq

from tcm import storage
from tcm.errors import TcmError
from tcm.pipeline.manifest import read_manifest
from tcm.workspace import Workspace, atomic_file


def record(workspace: Workspace, ingested: Path) -> None:
    table = ingested / "deleted_users.parquet"
    target = workspace.deleted_users / f"{ingested.name}.parquet"
    if pq.read_metadata(table).num_rows and not target.exists():
        with atomic_file(target) as partial:
            storage.share_file(table, partial)


def recorded(workspace: Workspace) -> list[str]:
    return sorted(file.name for file in workspace.deleted_users.glob("[!.]*.parquet"))


def refuse_deleted_users(workspace: Workspace, release: Path) -> None:
    """Raise if `release` holds a user who was deleted after it was planned."""
    manifest = read_manifest(release)
    later = set(recorded(workspace)) - set(manifest["deletions"])
    if not later:
        return
    from tcm.corpus.corpus import Corpus  # Only now is numba worth importing.

    users = Corpus.of_release(release).user_ids
    for name in sorted(later):
        ids = pq.ParquetFile(workspace.deleted_users / name).read()["user_id"].to_pylist()
        if (users.find(ids) >= 0).any():
            raise TcmError(
                f"Release {manifest['release']} holds users who have been deleted since, so it "
                "cannot become current. Build its dumps again with `tcm run`, after `tcm forget` "
                "for any that you do not want: a new build leaves those users out."
            )
