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
from tcm.runtime.scheduling import dag_options, workspace_settings
from tcm.runtime.tasks import INGESTED, current_run, plan, stage

group = partial(TaskGroup, prefix_group_id=False)


@task
def list_folds() -> list[int]:
    """Give each fold of the evaluation a task of its own."""
    return list(range(current_run().settings.folds))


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
    planned = plan("build", "Freeze the run's settings and its list of dumps.")

    with group("corpus", tooltip="Merge the dumps, filter users and tags, weight the sources"):
        chain(
            planned,
            stage("merge.merge", wide=True),
            stage("gates.gate_tables", wide=True),
            stage("corpus.filter_users", wide=True),
            filtered := stage("gates.gate_filter", wide=True),
            stage("corpus.weigh_sources", wide=True),
            weighted := stage("gates.gate_weights", wide=True),
        )

    with group("model", tooltip="Validate each source, then train on all of them"):
        chain(
            weighted,
            stage("model.validate_sources"),
            stage("model.train"),
            trained := stage("gates.gate_model"),
        )

    with group("suggestions", tooltip="Suggest tags for every user, in shards"):
        chain(
            trained,
            shards := stage("suggestions.plan_shards", spreads="shards"),
            stage("suggestions.suggest", each=shards),
            stage("suggestions.collect_suggestions"),
            suggested := stage("gates.gate_suggestions"),
        )

    with group("hierarchy", tooltip="Rank the tags, build the tree, evaluate recommendation"):
        filtered >> (ranked := stage("hierarchy.rank_tags"))
        chain(
            [ranked, trained],
            stage("hierarchy.build_tree"),
            stage("gates.gate_tree"),
            recommended := stage("hierarchy.evaluate_recommendation"),
        )

    with group("evaluation", tooltip="Cross-validate, one task a fold"):
        chain(
            weighted,
            folds := list_folds(),
            stage("evaluation.evaluate", each=folds),
            stage("evaluation.summarise"),
            evaluated := stage("gates.gate_metrics"),
        )

    chain(
        [suggested, recommended, evaluated],
        stage("report.report", reuse=False),
        stage("publish.publish", reuse=False),
    )


tcm_build()
