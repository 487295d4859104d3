"""The record of what came through `inbox/`, in order of arrival."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from tcm.errors import NotFoundError
from tcm.workspace import Workspace, read_json, write_json

if TYPE_CHECKING:
    from tcm.pipeline.dump import Dump


@dataclass
class Ledger:
    """All but `dumps` is keyed by a folder's name, and stops one thing being done twice."""

    dumps: list["Dump"] = field(default_factory=list)
    forgotten: dict[str, str] = field(default_factory=dict)  # its files when it was forgotten
    refused: dict[str, dict[str, str]] = field(default_factory=dict)  # `attempt` and `reason`
    waiting: list[str] = field(default_factory=list)  # reported as unfinished
    built: list[str] = field(default_factory=list)  # the ids that a build last began with

    @classmethod
    def read(cls, workspace: Workspace) -> "Ledger":
        return cls(**read_json(workspace.ledger)) if workspace.ledger.exists() else cls()

    @classmethod
    @contextmanager
    def edit(cls, workspace: Workspace) -> Iterator["Ledger"]:
        with workspace.locked():
            ledger = cls.read(workspace)
            before = asdict(ledger)
            yield ledger
            if asdict(ledger) != before:
                write_json(workspace.ledger, asdict(ledger))

    @property
    def ids(self) -> list[str]:
        return [dump["id"] for dump in self.dumps]

    @property
    def has_news(self) -> bool:
        return bool(self.dumps) and self.ids != self.built

    def is_settled(self, dump: "Dump") -> bool:
        """Whether these very files were taken in, or were forgotten."""
        taken = {(known["name"], known["fingerprint"]) for known in self.dumps}
        forgotten = self.forgotten.get(dump["name"]) == dump["files"]
        return forgotten or (dump["name"], dump["fingerprint"]) in taken

    def add(self, dump: "Dump") -> None:
        """New files are a new arrival, even under an old name. A new reading keeps its place."""
        self.refused.pop(dump["name"], None)
        if self.is_settled(dump):
            return
        for place, known in enumerate(self.dumps):
            if (known["name"], known["files"]) == (dump["name"], dump["files"]):
                self.dumps[place] = dump
                return
        self.dumps.append(dump)

    def forget(self, name: str) -> None:
        arrivals = [dump for dump in self.dumps if dump["name"] == name]
        if not arrivals:
            names = ", ".join(dump["name"] for dump in self.dumps) or "nothing"
            raise NotFoundError(f"No dump named {name!r} is on the ledger. It holds {names}.")
        self.forgotten[name] = arrivals[-1]["files"]
        self.dumps = [dump for dump in self.dumps if dump["name"] != name]
