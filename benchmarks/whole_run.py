"""`tcm run` as a user starts it, stage by stage, and the commands that read its release."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.measuring import median_seconds, show, timed
from tcm.pipeline.run import TIMING, Run
from tcm.workspace import Workspace, read_json

_NOTICEABLE_SECONDS = 0.05


class Stage(NamedTuple):
    seconds: float  # of all its tasks
    peak_mb: float


class Timing(NamedTuple):
    seconds: float
    stages: dict[str, Stage]


def time_run(dump: Path, workspace: Path, tag_count_over: int) -> Timing:
    shutil.rmtree(workspace, ignore_errors=True)
    setting = f"tag_count_over={tag_count_over}"
    _, seconds = timed(lambda: _tcm("run", dump, "--workspace", workspace, "--set", setting))
    tasks = defaultdict(list)
    for folder in sorted(Workspace(workspace).runs.glob("*-*"), reverse=True):  # Ingestion first.
        for output in Run.open(folder).outputs():
            tasks[output.name.partition("-")[0]].append(read_json(output / TIMING))
    stages = {
        name: Stage(sum(task["seconds"] for task in its), max(task["peak_mb"] for task in its))
        for name, its in tasks.items()
    }
    return Timing(seconds, stages)


def show_overhead(dump: Path, workspace: Path, tag_count_over: int) -> None:
    """A first run, which compiles every kernel, and a second. The second's stages are the work."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        first, second = (time_run(dump, workspace, tag_count_over) for _ in range(2))
    work = sum(stage.seconds for stage in second.stages.values())
    figures = {
        "the work": work,
        "all else, on a first run": first.seconds - work,
        "all else, on a later run": second.seconds - work,
    }
    show(f"`tcm run` on {dump.name}, s", figures)


def show_growth(tenth: Timing, full: Timing) -> None:
    rows: list[tuple] = [("", "tenth, s", "full, s", "growth", "tenth, MiB", "full, MiB", "growth")]
    for name, large in full.stages.items():
        small = tenth.stages[name]
        seconds = (
            small.seconds,
            large.seconds,
            large.seconds / max(small.seconds, _NOTICEABLE_SECONDS),
        )
        rows.append((name, *seconds, small.peak_mb, large.peak_mb, large.peak_mb / small.peak_mb))
    rows.append(
        ("whole run", tenth.seconds, full.seconds, full.seconds / tenth.seconds, "", "", "")
    )
    show("`tcm run`, from a tenth of the size to the full size", rows)


def time_commands(workspace: Path) -> dict[str, float]:
    place = "--workspace", workspace
    asking: list[list] = [
        ["--help"],
        ["suggest", *place, "--description", "吉他"],
        ["tree", *place],
    ]
    seconds = {f"tcm {args[0]}": median_seconds(partial(_tcm, *args)) for args in asking}
    for table, form in [
        *product(("suggestions", "hierarchy"), ("csv", "jsonl")),
        ("hierarchy", "skos"),
    ]:
        command = "export", table, "--format", form, *place
        seconds[f"tcm export {table} {form}"] = timed(partial(_tcm, *command))[1]
    return seconds


def _tcm(*arguments: str | os.PathLike[str]) -> None:
    command = Path(sys.executable).with_name("tcm")
    subprocess.run([command, *arguments], stdout=subprocess.DEVNULL, check=True)
