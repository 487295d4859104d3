"""### Build a release

Turns the ingested dumps into tag suggestions with evidence, a tag hierarchy, accuracy figures and
a report, and publishes them as the workspace's `current/`. It starts when **tcm_ingest** has taken
in something new. Trigger it by hand to build the same dumps with other settings.

A `gate_` task that fails names its check and leaves the previous release in place. Any task can be
cleared and rerun alone.
"""

from functools import partial

from airflow.sdk import TaskGroup, chain, dag, task

from tcm.runtime.form import trigger_form
from tcm.runtime.tasks import INGESTED, dag_options, open_run, plan, stage, workspace_settings

group = partial(TaskGroup, prefix_group_id=False)


@task
def list_folds(run: str) -> list[int]:
    """Give each fold of the evaluation a task of its own."""
    return list(range(open_run(run).settings.folds))


@dag(
    description="Train, evaluate and publish a release",
    doc_md=__doc__,
    schedule=[INGESTED],
    params=trigger_form(
        workspace_settings(),
        "Folders that tcm_ingest has read, one a line. Leave it empty for the ledger's dumps.",
    ),
    **dag_options(),
)
def tcm_build() -> None:
    run = plan("build", "Freeze the run's settings and its list of dumps.")

    with group("corpus", tooltip="Merge the dumps, filter users and tags, weight the sources"):
        chain(
            stage("merge.merge", run, wide=True),
            stage("gates.gate_tables", run, wide=True),
            stage("corpus.filter_users", run, wide=True),
            filtered := stage("gates.gate_filter", run, wide=True),
            stage("corpus.weigh_sources", run, wide=True),
            weighted := stage("gates.gate_weights", run, wide=True),
        )

    with group("model", tooltip="Validate each source, then train on all of them"):
        chain(
            weighted,
            stage("model.validate_sources", run),
            stage("model.train", run),
            trained := stage("gates.gate_model", run),
        )

    with group("suggestions", tooltip="Suggest tags for every user, in shards"):
        chain(
            trained,
            shards := stage("suggestions.plan_shards", run, spreads="shards"),
            stage("suggestions.suggest", run, each=shards),
            stage("suggestions.collect_suggestions", run),
            suggested := stage("gates.gate_suggestions", run),
        )

    with group("hierarchy", tooltip="Rank the tags, build the tree, evaluate recommendation"):
        filtered >> (ranked := stage("hierarchy.rank_tags", run))
        chain(
            [ranked, trained],
            stage("hierarchy.build_tree", run),
            stage("gates.gate_tree", run),
            recommended := stage("hierarchy.evaluate_recommendation", run),
        )

    with group("evaluation", tooltip="Cross-validate, one task a fold"):
        chain(
            weighted,
            folds := list_folds(run),
            stage("evaluation.evaluate", run, each=folds),
            stage("evaluation.summarise", run),
            evaluated := stage("gates.gate_metrics", run),
        )

    chain(
        [suggested, recommended, evaluated],
        stage("report.report", run, reuse=False),
        stage("publish.publish", run, reuse=False),
    )


tcm_build()
