"""What a stage knows of its run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcm.errors import TcmError
from tcm.settings import Settings
from tcm.workspace import Workspace, read_json

Summary = dict[str, Any]

PLAN = "plan.json"
SUMMARY = "summary.json"
TIMING = "timing.json"


@dataclass(frozen=True)
class Run:
    """A stage is `def stage(run, out) -> Summary`; a mapped one takes an `index` too.

    It reads the run and upstream outputs, fills the empty folder `out`, and returns plain JSON.
    """

    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path) -> "Run":
        if not (folder / PLAN).exists():
            raise TcmError(
                f"The files of this run are gone from {folder.parent}: only the latest `keep_runs` "
                "runs are kept. Trigger a new run."
            )
        return cls(folder, Settings().updated(read_json(folder / PLAN)["settings"]))

    @property
    def plan(self) -> dict[str, Any]:
        """The inputs that were frozen when the run began."""
        return read_json(self.folder / PLAN)

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.folder.parents[1])

    def output(self, stage: str, index: int | str | None = None) -> Path:
        return self.folder / (stage if index is None else f"{stage}-{index}")

    def summary(self, stage: str, index: int | str | None = None) -> Summary:
        return read_json(self.output(stage, index) / SUMMARY)

    def failure(self, stage: str, index: int | str | None = None) -> Path:
        """Where a stage that refused its input leaves the reason."""
        return self.output(stage, index).with_suffix(".failure")

    def outputs(self) -> list[Path]:
        """The folders of the stages that have finished, in the order that they did."""
        timings = sorted(self.folder.glob(f"[!.]*/{TIMING}"), key=lambda f: f.stat().st_mtime_ns)
        return [timing.parent for timing in timings]
