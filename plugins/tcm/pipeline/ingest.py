"""The stages of `tcm_ingest`."""

import logging
from pathlib import Path

from tcm.dumps.ingest import fingerprint, ingest_dump
from tcm.errors import TcmError
from tcm.pipeline import deletions, inbox
from tcm.pipeline.ledger import Ledger
from tcm.pipeline.run import Run, Summary
from tcm.workspace import atomic_folder, lock, write_json

log = logging.getLogger(__name__)


def read_dump(run: Run, out: Path, index: int) -> Summary:
    """Read one dump into clean tables under `ingested/`, unless it was read before, unchanged."""
    dump = run.plan["dumps"][index]
    source, target = Path(dump["path"]), run.workspace.ingested / dump["id"]
    with lock(target.with_suffix(".lock")):
        if target.exists():
            log.info("%s has not changed since it was read", source)
            return {"read": False}
        with atomic_folder(target) as tables:
            ingest_dump(source, tables, run.settings)
            if fingerprint(source, run.settings) != dump["fingerprint"]:
                raise TcmError(f"{source} changed while it was read. Run again once it is whole.")
    return {"read": True}


def gate_dump(run: Run, out: Path, index: int) -> Summary:
    """Check one dump's tables, and that few of its rows were rejected."""
    from tcm.pipeline import gates  # The other stages here need no Great Expectations.

    dump = run.plan["dumps"][index]
    if not run.output("read_dump", index).exists():
        raise TcmError(_why_refused(run, index))
    summary = gates.gate_dump(run.workspace.ingested / dump["id"], run.settings)
    write_json(inbox.passed_marker(run.workspace, dump), summary)
    return summary


def record_dumps(run: Run, out: Path) -> Summary:
    """Put the inbox's good dumps on the ledger, note why any other was refused, and record
    deleted users for good."""
    plan = run.plan
    named = bool(plan["request"]["dumps"])
    problems = list(plan["problems"])
    with Ledger.edit(run.workspace) as ledger:
        for index, dump in enumerate(plan["dumps"]):
            if run.output("gate_dump", index).exists():
                deletions.record(run.workspace, run.workspace.ingested / dump["id"])
                if not named:
                    ledger.add(dump)
                continue
            reason = _why_refused(run, index)
            problems.append(reason)
            if not named:
                attempt = inbox.attempt(dump, run.settings)
                ledger.refused[dump["name"]] = {"attempt": attempt, "reason": reason}
    return {"problems": problems, "build": not problems if named else ledger.has_news}


def report_problems(run: Run, out: Path) -> Summary:
    """Fail, and so notify, if a dump was refused or left waiting. Each is reported once."""
    if problems := run.summary("record_dumps")["problems"]:
        raise TcmError("\n".join(problems))
    return {}


def _why_refused(run: Run, index: int) -> str:
    for stage in ("read_dump", "gate_dump"):
        if (failure := run.failure(stage, index)).exists():
            return failure.read_text("utf-8")
    name = run.plan["dumps"][index]["name"]
    return f"Reading {name} crashed: see the task's log, mend the cause, and touch its `_SUCCESS`."
