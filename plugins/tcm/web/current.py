"""The release that answers: whichever the workspace's `current` leads to at each request."""

import asyncio
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from starlette.concurrency import run_in_threadpool

from tcm.errors import TcmError
from tcm.release import Release
from tcm.workspace import Workspace


class NoReleaseError(TcmError):
    """Nothing has been published yet, or what has been cannot be read."""


class CurrentRelease:
    def __init__(self, workspace: Workspace) -> None:
        self._link = workspace.current
        self._release: Release | None = None
        self._opening = asyncio.Lock()

    async def get(self) -> Release:
        """A request that is under way keeps the release that it began with."""
        async with self._opening:
            folder = self._folder()
            if self._release is None or self._release.folder != folder:
                self._release = await run_in_threadpool(_open, folder)
            return self._release

    def _folder(self) -> Path:
        try:
            return self._link.parent / self._link.readlink()
        except FileNotFoundError:
            raise NoReleaseError(
                "There is no release yet. Put a dump in the workspace's inbox, or run "
                "`tcm run DUMP`."
            ) from None


def _open(folder: Path) -> Release:
    try:
        return Release(folder)
    except (TcmError, OSError, ValueError, KeyError) as error:
        raise NoReleaseError(f"The current release cannot be read: {error}") from error


# These are coroutines because FastAPI would send a plain function to a thread.
async def _release(request: Request) -> Release:
    return await request.app.state.current.get()


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


TheRelease = Annotated[Release, Depends(_release)]
TheWorkspace = Annotated[Workspace, Depends(_workspace)]
