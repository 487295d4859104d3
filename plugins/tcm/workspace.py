"""Every path of a workspace, and the atomic writes that keep each of them whole or absent."""

import fcntl
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tcm.errors import TcmError

WORKSPACE_VARIABLE = "TCM_WORKSPACE"
PARTIAL = ".partial-"


class Workspace:
    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        """The workspace at `root`, else at `$TCM_WORKSPACE`, else at `./workspace`."""
        chosen = root or os.environ.get(WORKSPACE_VARIABLE) or "workspace"
        self.root = Path(chosen).expanduser().resolve()
        self.settings_file = self.root / "settings.toml"
        self.inbox = self.root / "inbox"
        self.ledger = self.root / "ledger.json"
        self.ingested = self.root / "ingested"
        self.deleted_users = self.root / "deleted_users"
        self.runs = self.root / "runs"
        self.releases = self.root / "releases"  # named so that they sort from oldest to newest
        self.current = self.root / "current"  # a link to one of `releases`
        self.held = self.root / "held"  # a release that waits for `tcm accept`
        self.comparisons = self.root / "comparisons"
        self.comparison = self.root / "comparison"  # a link to the latest of `comparisons`
        self.judgements = self.root / "judgements"
        self.logs = self.root / "logs"
        self.airflow = self.root / "airflow"
        self.passwords = self.airflow / "passwords.json"

    def create(self) -> None:
        """Make the workspace's folders, for their owner alone."""
        folders = (
            self.inbox, self.ingested, self.deleted_users, self.runs, self.releases,
            self.comparisons, self.logs,
        )  # fmt: skip
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A folder that holds other things too, such as `.`, is not ours to close.
            if set(self.root.iterdir()) <= {self.settings_file, self.inbox, self.airflow}:
                self.root.chmod(0o700)
            for folder in folders:
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise TcmError(
                f"{self.root} cannot be a workspace: {error.strerror}. Choose another --workspace."
            ) from error

    def check_dump(self, folder: Path) -> None:
        if (shown := legible(str(folder))) != str(folder):
            raise TcmError(f"The name of {shown} is not UTF-8. Rename it.")
        if not folder.is_dir():
            raise TcmError(
                f"{folder} is not a folder. A dump is a folder of tables, such as users.csv."
            )
        if self.root.is_relative_to(folder):
            raise TcmError(
                f"The workspace would be inside the dump {folder}. Choose another --workspace."
            )

    def locked(self) -> IO[bytes]:
        """The turn to change the ledger, the releases or what is kept."""
        if not self.root.is_dir():
            raise TcmError(f"There is no workspace at {self.root}. Name yours with --workspace.")
        return lock(self.root / ".lock")


def lock(file: Path, *, wait: bool = True) -> IO[bytes]:
    """`file`, held by nobody else until it is closed or this process ends."""
    stream = file.open("ab")
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        stream.close()
        raise
    return stream


def pin(file: Path) -> IO[bytes]:
    """Keep retention off a release (by its manifest) or a run (by its plan) until closed."""
    stream = file.open("rb")
    fcntl.flock(stream, fcntl.LOCK_SH)
    return stream


def legible(name: str) -> str:
    """A file's name as text, with escapes for any bytes that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def partial_name(target: Path) -> Path:
    """A hidden, unused name beside `target`, to write under until the content is whole."""
    return target.with_name(f"{PARTIAL}{target.name}.{uuid.uuid4().hex[:8]}")


@contextmanager
def atomic_file(target: Path) -> Iterator[Path]:
    """The name for a file or a link that takes the place of `target` if the block succeeds."""
    partial = partial_name(target)
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `target` if the block succeeds.

    One writer at a time: it clears away what a killed one left.
    """
    for leftover in target.parent.glob(f"{PARTIAL}{target.name}.*"):
        shutil.rmtree(leftover, ignore_errors=True)
    partial = partial_name(target)
    partial.mkdir(mode=0o700, parents=True)
    try:
        yield partial
        remove_folder(target)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def remove_folder(folder: Path) -> None:
    """Remove `folder`, if it is there, so that nobody finds half of it under its name."""
    if folder.exists():
        shutil.rmtree(folder.rename(partial_name(folder)), ignore_errors=True)


def point(link: Path, target: Path) -> None:
    """Make `link` lead to `target` in one step. It is relative, so the workspace can be moved."""
    with atomic_file(link) as partial:
        partial.symlink_to(target.relative_to(link.parent), target_is_directory=True)


def write_json(file: Path, content: Any) -> None:
    with atomic_file(file) as partial, partial.open("w", encoding="utf-8") as stream:
        json.dump(content, stream, ensure_ascii=False, indent=1)
        stream.flush()
        os.fsync(stream.fileno())


def read_json(file: Path) -> Any:
    return json.loads(file.read_text("utf-8"))
