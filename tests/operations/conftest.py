"""A workspace driven stage by stage, as the DAGs would drive it, but without Airflow."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest

from tcm.errors import TcmError
from tcm.pipeline.plan import Request, freeze
from tcm.pipeline.run import Run
from tcm.pipeline.runner import run_stage
from tcm.workspace import Workspace


class Operator:
    def __init__(self, workspace):
        self.workspace = workspace

    def drop(self, name, finished=True, **tables):
        """Put a dump of CSV files in the inbox."""
        folder = self.workspace.inbox / name
        folder.mkdir(exist_ok=True)
        for table, text in (tables or {"users": f"user_id,tags\n{name},tea\n"}).items():
            (folder / f"{table}.csv").write_text(text)
        if finished:
            (folder / "_SUCCESS").touch()
        return folder

    def request(self, *dumps, scheduled=False, **changes):
        now = datetime.now(UTC)
        return Request(self.workspace, str(now), now, scheduled, list(map(str, dumps)), changes)

    def plan(self, kind, *dumps, **options):
        return Run.open(freeze(kind, self.request(*dumps, **options)))

    def stage(self, run, path, index=None, reuse=False):
        return run_stage(run.folder, *path.split("."), index, cores=1, reuse=reuse)

    def ingest(self, *dumps, **options):
        run = self.plan("ingest", *dumps, **options)
        for index in range(len(run.plan["dumps"])):
            for stage in ("ingest.read_dump", "ingest.gate_dump"):
                with suppress(TcmError):
                    self.stage(run, stage, index)
        self.stage(run, "ingest.record_dumps")
        with suppress(TcmError):
            self.stage(run, "ingest.report_problems")
        return run


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.create()
    return workspace


@pytest.fixture
def operator(workspace):
    return Operator(workspace)
