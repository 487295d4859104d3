"""Real runs of the pipeline's stages, in this process and without Airflow."""

from datetime import UTC, datetime

from tcm.pipeline.plan import Request, freeze
from tcm.pipeline.run import Run
from tcm.pipeline.runner import run_stage
from tcm.workspace import Workspace

TO_REPORT = (
    "merge.merge", "gates.gate_tables", "corpus.filter_users", "gates.gate_filter",
    "corpus.weigh_sources", "gates.gate_weights", "model.validate_sources", "model.train",
    "gates.gate_model", "suggestions.plan_shards", "suggestions.suggest",
    "suggestions.collect_suggestions", "gates.gate_suggestions", "hierarchy.rank_tags",
    "hierarchy.build_tree", "gates.gate_tree", "hierarchy.evaluate_recommendation",
    "evaluation.evaluate", "evaluation.summarise", "gates.gate_metrics",
)  # fmt: skip
UNGATED = tuple(name for name in TO_REPORT if not name.startswith("gates."))
TO_TREE = (
    "merge.merge", "corpus.filter_users", "model.validate_sources", "model.train",
    "hierarchy.rank_tags", "hierarchy.build_tree",
)  # fmt: skip


def build(root, dump, stages=TO_REPORT, **settings):
    """A build of `dump` that has run `stages`: by default, all that come before its report."""
    request = Request(Workspace(root), "test", datetime.now(UTC), False, [str(dump)], settings)
    ingest = Run.open(freeze("ingest", request))
    stage(ingest, "ingest.read_dump", 0)
    stage(ingest, "ingest.gate_dump", 0)
    run = Run.open(freeze("build", request))
    mapped = {"suggestions.suggest": [0], "evaluation.evaluate": range(run.settings.folds)}
    for name in stages:
        for index in mapped.get(name, [None]):
            stage(run, name, index)
    return run


def compare(root):
    """A comparison on the current release that lacks only its report and its publication."""
    run = Run.open(
        freeze("compare", Request(Workspace(root), "test", datetime.now(UTC), False, [], {}))
    )
    for job in range(stage(run, "comparison.plan_comparison")["jobs"]):
        stage(run, "comparison.compare_method", job)
    stage(run, "comparison.summarise_comparison")
    return run


def stage(run, name, index=None):
    return run_stage(run.folder, *name.split("."), index, cores=1, reuse=False)
