"""The gates between the stages. One that fails stops the run, and nothing is published."""

import json
from pathlib import Path

import pandas as pd

from tcm.corpus.filter import MERGED_TABLES
from tcm.database import attach, connect
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.run import Run, Summary
from tcm.quality.gate import enforce
from tcm.quality.learning import count_checks, source_weight_checks, weight_checks
from tcm.quality.results import against_popular, metric_checks, suggestion_checks, tree_checks
from tcm.quality.tables import dump_checks, filter_checks, merged_checks
from tcm.settings import Settings


def gate_dump(ingested: Path, settings: Settings) -> Summary:
    """Check that a dump's rows add up, and that few were rejected."""
    report = json.loads((ingested / "report.json").read_text("utf-8"))
    return enforce(f"the dump {report['dump']}", dump_checks(report, settings))


def gate_tables(run: Run, out: Path) -> Summary:
    """Check the merged tables' keys and references."""
    with connect(run.settings, out) as connection:
        attach(connection, run.output("merge"), *MERGED_TABLES)
        return enforce("the merged tables", merged_checks(connection))


def gate_filter(run: Run, out: Path) -> Summary:
    """Check the filter's promises against the merged tables: profiles, tags a user, users a tag."""
    required = run.summary("filter_users")["required_sources"]
    with connect(run.settings, out) as connection:
        attach(connection, run.output("merge"), *MERGED_TABLES)
        attach(connection, run.output("filter_users"), "kept_users", "kept_tags")
        return enforce("what the filter kept", filter_checks(connection, required, run.settings))


def gate_weights(run: Run, out: Path) -> Summary:
    """Check that each user's weights in each source sum to 1."""
    split = whole_split(run)
    sources = {source.name: split.weights(source) for source in split.sources}
    return enforce("the sources' weights", weight_checks(sources, split.corpus))


def gate_model(run: Run, out: Path) -> Summary:
    """Check that training conserved each tag's count, and that Pr(s) is a distribution."""
    counts = pd.read_parquet(run.output("train") / "counts.parquet")
    kept_tags = pd.read_parquet(run.output("filter_users") / "kept_tags.parquet")
    source_weights = run.summary("validate_sources")["source_weights"]
    checks = count_checks(counts, kept_tags) + source_weight_checks(source_weights)
    return enforce("the model", checks)


def gate_suggestions(run: Run, out: Path) -> Summary:
    """Check ranks and scores, and that no tag is unknown, blocked, repeated or the user's own."""
    with connect(run.settings, out) as connection:
        attach(connection, run.output("merge"), "users", "tags")
        attach(connection, run.output("filter_users"), "kept_tags")
        attach(connection, run.output("collect_suggestions") / "release", "suggestions")
        return enforce("the suggestions", suggestion_checks(connection, run.settings))


def gate_tree(run: Run, out: Path) -> Summary:
    """Check that the tree holds each kept tag once, with no missing parent and no cycle."""
    with connect(run.settings, out) as connection:
        attach(connection, run.output("filter_users"), "kept_tags")
        attach(connection, run.output("build_tree") / "release", "hierarchy")
        return enforce("the tree", tree_checks(connection))


def gate_metrics(run: Run, out: Path) -> Summary:
    """Check that the figures are whole and in range, and hold the model against the commonest tags.

    A model that is clearly worse, for the users it answers, is refused. With `model=tcm` that is
    only a notice.
    """
    folder, settings = run.output("summarise"), run.settings
    metrics = pd.read_parquet(folder / "release" / "metrics.parquet")
    checks, notices = against_popular(pd.read_parquet(folder / "answered.parquet"), settings)
    return enforce("the model's accuracy", metric_checks(metrics, settings) + checks, notices)
