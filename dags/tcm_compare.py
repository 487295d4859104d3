"""### Compare the methods

Runs TCM, its single sources and the baselines on the same folds of the current release's data,
with that release's settings, and tests the differences. The metrics and their report become the
workspace's `comparison/`. No release waits for it.
"""

from airflow.sdk import TaskGroup, chain, dag

from tcm.runtime.scheduling import dag_options, timetable, workspace_settings
from tcm.runtime.tasks import plan, stage

options = dag_options()
# A build's tasks go first in the pool.
options["default_args"] |= {"weight_rule": "absolute", "priority_weight": 0}


@dag(
    description="Compare TCM with the baselines",
    doc_md=__doc__,
    schedule=timetable(workspace_settings().compare_schedule, at_once=False),
    **options,
)
def tcm_compare() -> None:
    planned = plan("compare", "Take the current release as the data to compare the methods on.")

    with TaskGroup("methods", prefix_group_id=False, tooltip="One task a method and fold"):
        jobs = stage("comparison.plan_comparison", spreads="jobs")
        compared = stage("comparison.compare_method", each=jobs)

    planned >> jobs
    chain(
        compared,
        stage("comparison.summarise_comparison"),
        stage("report.comparison_report", reuse=False),
        stage("publish.publish_comparison", reuse=False),
    )


tcm_compare()
