"""### Take in new dumps

Looks in the workspace's `inbox/` for folders that hold a `_SUCCESS` file and are not yet on the
ledger. Each is read into clean tables and checked, and then **tcm_build** starts.

A dump that is refused, or left unfinished, fails `report_problems` once and blocks no other.
To build from a folder elsewhere, trigger this DAG with its path in `dumps`.
"""

from functools import partial

from airflow.sdk import TaskGroup, chain, dag, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from tcm.runtime.form import trigger_form
from tcm.runtime.scheduling import dag_options, timetable, workspace_settings
from tcm.runtime.tasks import INGESTED, current_run, plan, stage

settings = workspace_settings()


@task
def list_dumps() -> list[int]:
    """Give each dump that was found tasks of its own."""
    return list(range(len(current_run().plan["dumps"])))


@task(outlets=[INGESTED])
def start_build() -> None:
    """Emit the Asset that starts **tcm_build**, unless there is nothing new to build."""
    ingestion = current_run()
    if not ingestion.summary("record_dumps")["build"]:
        raise AirflowSkipException("There is no new data to build from.")
    event = get_current_context()["outlet_events"][INGESTED]
    event.extra = {key: ingestion.plan[key] for key in ("request", "time")}


@dag(
    description="Read and check new dumps, then start a build",
    doc_md=__doc__,
    schedule=timetable(settings.ingest_schedule, at_once=True),
    params=trigger_form(
        settings, "Folders to read and build from, one a line. Leave it empty for the inbox."
    ),
    **dag_options(),
)
def tcm_ingest() -> None:
    planned = plan("ingest", "Find the finished dumps that are new, and freeze the run's settings.")
    dumps = list_dumps()

    # `report_problems` notifies for these two, once for all the dumps.
    per_dump = partial(stage, each=dumps, reuse=False, on_failure_callback=[])
    with TaskGroup("each_dump", prefix_group_id=False, tooltip="Read and check each dump"):
        read = per_dump("ingest.read_dump", wide=True)
        checked = per_dump("ingest.gate_dump", trigger_rule="all_done")

    recorded = stage("ingest.record_dumps", reuse=False, trigger_rule="all_done")
    reported = stage("ingest.report_problems", reuse=False)
    chain(planned, dumps, read, checked, recorded, [start_build(), reported])
    planned >> reported  # So that a run whose plan failed ends as failed.


tcm_ingest()
