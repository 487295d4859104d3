"""What a stage knows of its run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcm.settings import Settings

Summary = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """A stage is `def stage(run, out) -> Summary`; a mapped one takes an `index` too.

    It reads the run and upstream outputs, fills the empty folder `out`, and returns plain JSON.
    """

    folder: Path
    settings: Settings

    def output(self, stage: str, index: int | str | None = None) -> Path:
        return self.folder / (stage if index is None else f"{stage}-{index}")

    def summary(self, stage: str, index: int | str | None = None) -> Summary:
        return json.loads((self.output(stage, index) / "summary.json").read_text("utf-8"))
