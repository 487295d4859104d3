"""`tcm run` as a user starts it, stage by stage, and the commands that read its release."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import median_seconds, show, timed
from tcm.pipeline.manifest import read_manifest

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
    for name, timing in read_manifest(workspace / "current")["timings"].items():
        tasks[name.partition("-")[0]].append(timing)
    stages = {
        name: Stage(sum(task["seconds"] for task in its), max(task["peak_mb"] for task in its))
        for name, its in tasks.items()
    }
    return Timing(seconds, stages)


def show_overhead(name: str, timing: Timing) -> None:
    work = sum(stage.seconds for stage in timing.stages.values())
    figures = {
        "whole run, s": timing.seconds,
        "in stages, s": work,
        "rest, s": timing.seconds - work,
    }
    show(f"`tcm run` on {name}", figures)


def show_growth(tenth: Timing, full: Timing) -> None:
    rows: list[tuple] = [("", "tenth, s", "full, s", "growth", "tenth, MB", "full, MB", "growth")]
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
    for table, form in [("suggestions", "csv"), ("suggestions", "jsonl"), ("hierarchy", "skos")]:
        command = "export", table, "--format", form, *place
        seconds[f"tcm export {table} {form}"] = timed(partial(_tcm, *command))[1]
    return seconds


def _tcm(*arguments: str | os.PathLike[str]) -> None:
    command = Path(sys.executable).with_name("tcm")
    subprocess.run([command, *arguments], stdout=subprocess.DEVNULL, check=True)
