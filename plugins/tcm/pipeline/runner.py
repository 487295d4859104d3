"""Running one stage, so that its output is whole or absent."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from tcm.errors import TcmError
from tcm.pipeline.run import PLAN, SUMMARY, TIMING, Run, Summary
from tcm.pipeline.usage import measured
from tcm.storage import share
from tcm.workspace import atomic_folder, lock, pin, read_json, write_json

log = logging.getLogger(__name__)

_ENDED = "{ended} took {seconds} s and {peak_mb} MB; threads: {threads}, reused: {reused}"


def run_stage(
    folder: Path, module: str, stage: str, index: int | None, *, cores: int, reuse: bool
) -> Summary:
    """Run `tcm.pipeline.<module>.<stage>` for the run in `folder`, on its share of `cores`.

    With `reuse`, the output of an earlier run of the same inputs and program will do.
    """
    run = Run.open(folder)
    run = replace(run, settings=replace(run.settings, threads=run.settings.threads or cores))
    target, failure = run.output(stage, index), run.failure(stage, index)
    log.info("%s begins", target.name, extra={"event": {"began": target.name}})
    # After a crash of the scheduler, an earlier try may still be at work.
    with pin(folder / PLAN), lock(target.with_suffix(".lock")):
        failure.unlink(missing_ok=True)
        if not (reuse and _reuse(run, target)):
            function = getattr(import_module(f"tcm.pipeline.{module}"), stage)
            try:
                _compute(run, target, function, () if index is None else (index,))
            except TcmError as error:
                failure.write_text(str(error), "utf-8")
                raise
        timing = read_json(target / TIMING)
        event = {"ended": target.name, **timing}
        log.info(_ENDED.format(**event), extra={"event": event})
        return run.summary(stage, index)


def _compute(
    run: Run, target: Path, function: Callable[..., Summary], arguments: tuple[int, ...]
) -> None:
    with atomic_folder(target) as out:
        with measured() as usage, threadpool_limits(run.settings.threads):
            summary = function(run, out, *arguments)
        write_json(out / SUMMARY, summary)
        write_json(out / TIMING, {**usage, "threads": run.settings.threads, "reused": False})


def _reuse(run: Run, target: Path) -> bool:
    """Link in the same stage of another run with the same key. Runs share no folder."""
    key = run.plan["key"]
    for other in sorted(run.folder.parent.glob(f"[!.]*/{target.name}"), reverse=True):
        try:
            if other != target and read_json(other.parent / PLAN)["key"] == key:
                with pin(other.parent / PLAN), lock(other.with_suffix(".lock")):
                    _link(other, target)
                return True
        except (FileNotFoundError, shutil.Error):
            log.info("%s was removed before it could be reused", other)
    return False


def _link(source: Path, target: Path) -> None:
    with atomic_folder(target) as out:
        share(source, out)
        write_json(out / TIMING, read_json(source / TIMING) | {"reused": True})
