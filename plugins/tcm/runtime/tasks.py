"""What the DAG files wire together. Nothing heavy is imported until a task runs."""

import ast
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from airflow.sdk import Asset, XComArg, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

import tcm.pipeline
from tcm.errors import TcmError
from tcm.pipeline.run import Run
from tcm.runtime import capacity
from tcm.runtime.form import read_form
from tcm.workspace import Workspace

log = logging.getLogger(__name__)

INGESTED = Asset("tcm_ingested_dumps")


@contextmanager
def no_retry_for_mistakes() -> Iterator[None]:
    try:
        yield
    except TcmError as error:
        log.error("%s", error, extra={"event": {"refused": str(error)}})
        raise AirflowFailException(str(error)) from None
    except Exception as error:
        crash = f"{type(error).__name__}: {error}"
        log.error("%s", crash, extra={"event": {"crashed": crash}})
        raise


def current_run() -> Run:
    """The run of the task that is executing. As an argument, it would add an edge to every task."""
    name = get_current_context()["ti"].xcom_pull("plan", map_indexes=-1)
    if name is None:  # Some tasks run whatever became of those before them.
        raise AirflowSkipException("The run has no plan.")
    with no_retry_for_mistakes():
        return Run.open(Workspace().runs / name)


def plan(kind: str, doc: str) -> XComArg:
    """The first task of a DAG. Its value names the run's folder."""

    @task(task_id="plan", doc_md=doc)
    def freeze_inputs() -> str:
        from tcm.pipeline.plan import NothingToDoError, Request, freeze

        context = get_current_context()
        dag_run = context["dag_run"]
        conf, time = dag_run.conf or {}, dag_run.run_after
        if events := context["triggering_asset_events"].get(INGESTED):
            extra: Any = events[-1].extra
            conf = extra["request"]
            # Rerunning an old ingestion of named dumps must not make them the newest.
            time = datetime.fromisoformat(extra["time"]) if conf["dumps"] else time
        scheduled = dag_run.run_type != "manual"
        with no_retry_for_mistakes():
            request = Request(Workspace(), dag_run.run_id, time, scheduled, *read_form(conf))
            try:
                folder = freeze(kind, request)
            except NothingToDoError as reason:
                if scheduled:
                    raise AirflowSkipException(str(reason)) from None
                raise
        log.info("The run's files are in %s", folder, extra={"event": {"planned": str(folder)}})
        return folder.name

    return freeze_inputs()


def stage(
    path: str,
    *,
    each: XComArg | None = None,
    spreads: str | None = None,
    wide: bool = False,
    reuse: bool = True,
    **options: Any,
) -> XComArg:
    """The task for the stage `<module>.<function>` of `tcm.pipeline`.

    It is mapped over `each`. If it `spreads` work, its value is the indices up to that count in
    its summary. A `wide` stage takes a whole machine's slots of the pool, any other takes one.
    """
    module, name = path.split(".")
    slots = capacity.slots() if wide else 1

    @task(task_id=name, doc_md=_docs(module)[name], pool=capacity.POOL, pool_slots=slots, **options)
    def run_stage(index: int | None = None) -> list[int] | None:
        from tcm.pipeline import runner

        # Whoever clears a task wants it done again.
        reusable = reuse and get_current_context()["ti"].try_number == 1
        folder, cores = current_run().folder, capacity.cores_for(slots)
        with no_retry_for_mistakes():
            summary = runner.run_stage(folder, module, name, index, cores=cores, reuse=reusable)
        return list(range(summary[spreads])) if spreads else None

    return run_stage() if each is None else run_stage.expand(index=each)


@cache
def _docs(module: str) -> dict[str, str | None]:
    """The docstrings of a module's functions, without importing it."""
    source = Path(tcm.pipeline.__file__).with_name(f"{module}.py").read_text("utf-8")
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {function.name: ast.get_docstring(function) for function in functions}
