"""Which release is current: publishing one, holding it back, accepting it, rolling back."""

import os
from pathlib import Path

from tcm.errors import GateError, NotFoundError
from tcm.pipeline.deletions import refuse_deleted_users
from tcm.pipeline.manifest import MANIFEST, Manifest, read_manifest
from tcm.storage import share
from tcm.workspace import Workspace, atomic_folder, point, remove_folder

_WITHDRAWN = ".withdrawn"


def history(folder: Path) -> list[Path]:
    """The releases, or comparisons, in `folder`, oldest first."""
    return sorted(manifest.parent for manifest in folder.glob(f"[!.]*/{MANIFEST}"))


def offer(workspace: Workspace, candidate: Path) -> str | None:
    """Make `candidate` current, or say why that is not wanted. A `GateError` means it is held."""
    manifest = read_manifest(candidate)
    name = manifest["release"]
    with workspace.locked():
        if (workspace.releases / name / _WITHDRAWN).exists():
            return f"Release {name} was rolled back, and stays so."
        if any(release.name > name for release in history(workspace.releases)):
            return f"A newer release than {name} has been published, and is not replaced."
        refuse_deleted_users(workspace, candidate)
        if workspace.current.exists() and (
            lost := losses(read_manifest(workspace.current), manifest)
        ):
            _hold(workspace, candidate, name, lost)
        _make_current(workspace, candidate, name)
    return None


def accept(workspace: Workspace) -> Path:
    with workspace.locked():
        if not workspace.held.exists():
            raise NotFoundError("No release is held, so there is nothing to accept.")
        refuse_deleted_users(workspace, workspace.held)
        return _make_current(workspace, workspace.held, _held_name(workspace))


def rollback(workspace: Workspace) -> Path:
    with workspace.locked():
        current = workspace.current.resolve()
        earlier = [
            release
            for release in history(workspace.releases)
            if release.name < current.name and not (release / _WITHDRAWN).exists()
        ]
        if not earlier:
            raise NotFoundError("There is no earlier release to roll back to.")
        refuse_deleted_users(workspace, earlier[-1])
        (current / _WITHDRAWN).touch()
        point(workspace.current, earlier[-1])
        return earlier[-1]


def losses(previous: Manifest, new: Manifest) -> list[str]:
    """What `new` has lost too much of, by its own settings."""
    before, after, lost = _figures(previous), _figures(new), []
    for (figure, limit), was in before.items():
        now = after[figure, limit]
        share_lost = round((was - now) / was, 9) if was else 0
        if share_lost > 0 and share_lost >= new["settings"][limit]:
            lost.append(f"{figure} fell by {share_lost:.0%}, from {was:,} to {now:,} ({limit})")
    return lost


def store(candidate: Path, target: Path) -> None:
    """Link `candidate`'s files into `target`, so that a power cut cannot leave them half there."""
    with atomic_folder(target) as out:
        share(candidate, out)
        for path in [*out.rglob("*"), out]:
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _figures(manifest: Manifest) -> dict[tuple[str, str], float]:
    stages = manifest["stages"]
    f10 = stages["summarise"]["f10"][manifest["settings"]["model"]]
    return {
        ("crawled users", "max_user_loss"): stages["merge"]["tables"]["users"],
        ("users to learn from", "max_user_loss"): stages["filter_users"]["funnel"]["kept_users"],
        ("users with suggestions", "max_user_loss"): stages["collect_suggestions"]["users"],
        ("F@10", "max_f_loss"): round(f10, 4),
    }


def _hold(workspace: Workspace, candidate: Path, name: str, lost: list[str]) -> None:
    if _held_name(workspace) > name:
        raise GateError(f"Release {name} is set aside: a newer one is held already.")
    store(candidate, workspace.held)
    raise GateError(
        f"Release {name} is held back: {'; '.join(lost)}. The previous release stays current. "
        f"Look at {workspace.held / 'report.html'}. To publish it all the same, run `tcm accept` "
        "or trigger the DAG tcm_accept."
    )


def _make_current(workspace: Workspace, candidate: Path, name: str) -> Path:
    release = workspace.releases / name
    if not release.exists():  # A published release never changes under its readers.
        store(candidate, release)
    point(workspace.current, release)
    if _held_name(workspace) <= name:
        remove_folder(workspace.held)
    return release


def _held_name(workspace: Workspace) -> str:
    return read_manifest(workspace.held)["release"] if workspace.held.exists() else ""
