"""Frozen plans, reuse of finished stages, and which runs are kept."""

import os
import shutil

import pytest

from tcm.errors import TcmError
from tcm.pipeline import plan
from tcm.pipeline.retention import tidy
from tcm.pipeline.run import PLAN, TIMING
from tcm.settings import Settings
from tcm.workspace import atomic_folder, pin, read_json


@pytest.fixture(autouse=True)
def ingested(operator):
    operator.drop("a")
    operator.ingest()


def reuses_merge(operator, **changes):
    run = operator.plan("build", **changes)
    operator.stage(run, "merge.merge", reuse=True)
    return read_json(run.output("merge") / TIMING)["reused"]


def test_only_what_shapes_the_content_defeats_reuse(operator, monkeypatch):
    assert not reuses_merge(operator)
    assert reuses_merge(operator, threads=2, memory_gb=1, ingest_schedule="@daily")
    assert not reuses_merge(operator, message_dumps=1)
    operator.drop("b")
    operator.ingest()
    assert not reuses_merge(operator)
    monkeypatch.setattr(plan, "program_digest", lambda: "the next version")
    assert not reuses_merge(operator)


def test_planning_a_run_again_keeps_its_first_inputs(operator, workspace):
    request = operator.request()
    before = read_json(plan.freeze("build", request) / PLAN)
    workspace.settings_file.write_text("top = 3")
    operator.drop("b")
    operator.ingest()
    assert read_json(plan.freeze("build", request) / PLAN) == before


def test_a_faulty_setting_is_refused_before_anything_is_read(operator):
    with pytest.raises(TcmError, match="Did you mean 'folds'"):
        operator.plan("ingest", fold=3)
    with pytest.raises(TcmError, match="absent"):
        operator.plan("ingest", known_tree="absent.csv")


def test_a_failed_write_leaves_the_old_output_and_nothing_else(tmp_path):
    target = tmp_path / "outputs" / "stage"
    with atomic_folder(target) as out:
        (out / "file").write_text("old")
    with pytest.raises(OSError, match="full"), atomic_folder(target) as out:
        (out / "file").write_text("new")
        raise OSError("full")
    assert list(target.parent.iterdir()) == [target]
    assert (target / "file").read_text() == "old"


def test_retention_spares_runs_that_are_recent_unfinished_or_in_use(operator, workspace):
    abandoned, in_use, old, unfinished, latest = (operator.plan("build") for _ in range(5))
    for age, run in enumerate((in_use, old, latest)):
        run.output("publish").mkdir()
        os.utime(run.folder, (age + 1, age + 1))
    os.utime(abandoned.folder, (0, 0))
    with pin(in_use.folder / PLAN):
        tidy(workspace, Settings(keep_runs=1))
    assert set(workspace.runs.glob("build-*")) == {in_use.folder, unfinished.folder, latest.folder}
    with pytest.raises(TcmError, match="keep_runs"):
        operator.stage(old, "merge.merge")


def test_tables_that_nothing_uses_are_removed(operator, workspace):
    (on_ledger,) = workspace.ingested.glob("*/")
    named = operator.drop("named", finished=False)
    operator.ingest(named)
    assert len(list(workspace.ingested.glob("*/"))) == 2
    shutil.rmtree(workspace.runs)
    tidy(workspace, Settings())
    assert list(workspace.ingested.glob("*/")) == [on_ledger]
    assert (named / "users.csv").exists()
