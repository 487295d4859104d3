import shutil
from contextlib import suppress

import psutil
import pytest

from tests.airflow import faults
from tests.airflow.cluster import cluster
from tests.airflow.harness import differences, new_workspace, until

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(1200)]


def test_two_workers_of_which_one_dies_make_the_release_of_a_local_run(dump, undisturbed, tmp_path):
    workspace = new_workspace(tmp_path / "shared", 'ingest_schedule = ""\ncompare_schedule = ""\n')
    shutil.copytree(dump, workspace / "inbox" / "week-1")

    with cluster(tmp_path / "airflow", workspace) as (api, workers):

        def worker_of(task):
            return next(worker for worker in workers if task in worker.processes())

        def kill_worker(task):
            for process in [task, *worker_of(task).processes()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

        api.trigger("tcm_ingest")
        run = faults.planned_run(workspace, "build")
        turns = [faults.hold(run / f"evaluate-{fold}") for fold in range(2)]
        folds = [faults.waiting_task(turn, psutil.Process()) for turn in turns]
        assert worker_of(folds[0]) is not worker_of(folds[1])
        turns[0].close()
        faults.kill_mid_write(run / "evaluate-1", turns[1], psutil.Process(), kill_worker)

        (build,) = until(lambda: api.runs("tcm_build"))
        assert api.outcome("tcm_build", build) == "success"
        assert api.tasks("tcm_build", build)["evaluate-1"]["try_number"] > 1
        assert api.get("importErrors")["total_entries"] == 0

    assert differences(workspace / "current", undisturbed.release) == []
