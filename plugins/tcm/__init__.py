"""Tag suggestions with evidence, and a tag hierarchy, from crawls of a social network."""

import os
from typing import TYPE_CHECKING

from tcm.errors import NotFoundError, TcmError
from tcm.records import Query

if TYPE_CHECKING:
    from tcm.release import Release

__all__ = ["NotFoundError", "Query", "TcmError", "load"]


def load(workspace: str | os.PathLike[str] | None = None) -> "Release":
    """The current release of a workspace: by default `$TCM_WORKSPACE`, else `./workspace`."""
    from tcm.release import Release
    from tcm.workspace import Workspace

    return Release.current(Workspace(workspace))
