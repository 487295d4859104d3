"""Real runs of the stages that a report describes, without Airflow."""

from datetime import UTC, datetime

from tcm.pipeline.plan import Request, freeze
from tcm.pipeline.run import Run
from tcm.pipeline.runner import run_stage
from tcm.workspace import Workspace

MARKUP = "<script>alert(1)</script>$x^$ & 音乐"
_BUILD = (
    "merge.merge", "gates.gate_tables", "corpus.filter_users", "gates.gate_filter",
    "corpus.weigh_sources", "gates.gate_weights", "model.validate_sources", "model.train",
    "gates.gate_model", "suggestions.plan_shards", "suggestions.suggest",
    "suggestions.collect_suggestions", "gates.gate_suggestions", "hierarchy.rank_tags",
    "hierarchy.build_tree", "gates.gate_tree", "hierarchy.evaluate_recommendation",
    "evaluation.evaluate", "evaluation.summarise", "gates.gate_metrics",
)  # fmt: skip


def build(root, dump, gates=True, **settings):
    """A build of `dump` that lacks only its report and its publication."""
    request = Request(Workspace(root), "test", datetime.now(UTC), False, [str(dump)], settings)
    ingest = Run.open(freeze("ingest", request))
    stage(ingest, "ingest.read_dump", 0)
    stage(ingest, "ingest.gate_dump", 0)
    run = Run.open(freeze("build", request))
    mapped = {"suggestions.suggest": [0], "evaluation.evaluate": range(run.settings.folds)}
    for name in (name for name in _BUILD if gates or not name.startswith("gates.")):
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
