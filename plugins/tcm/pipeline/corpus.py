"""The stages that turn the merged tables into a corpus and its weights."""

import logging
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from tcm import storage
from tcm.corpus.build import encode
from tcm.corpus.corpus import IN_RELEASE, Corpus
from tcm.corpus.filter import MERGED_TABLES, apply_filter, workable_threshold
from tcm.corpus.sources import SOURCES
from tcm.corpus.split import Split
from tcm.corpus.weighting import Weights
from tcm.database import attach, connect, query
from tcm.dumps.text import fold_tag
from tcm.errors import TcmError
from tcm.model.paper import paper_sources
from tcm.pipeline.run import Run, Summary

log = logging.getLogger(__name__)

_WEIGHTS = "packed"
_LOW_COVERAGE = 0.5


def filter_users(run: Run, out: Path) -> Summary:
    """Keep users with a complete profile and enough tags, and tags with enough users.

    Records the count after each step, and numbers the users, words and tags of the whole crawl.
    """
    settings, notices = run.settings, []
    with connect(settings, out) as connection:
        attach(connection, run.output("merge"), *MERGED_TABLES)
        funnel = apply_filter(connection, settings)
        for condition, users in funnel.steps(settings):
            log.info("%s users %s", f"{users:,}", condition)
        threshold = workable_threshold(connection, settings)
        if funnel.coverage < _LOW_COVERAGE and threshold < settings.tag_count_over:
            notices.append(
                f"The {funnel.kept_tags:,} kept tags cover only {funnel.coverage:.0%} of the "
                f"users' tags. tag_count_over={threshold} would keep more."
            )
        kept_users, kept_tags = "from kept_users", query("filter/kept_tags")
        pq.write_table(connection.sql(kept_users).to_arrow_table(), out / "kept_users.parquet")
        pq.write_table(connection.sql(kept_tags).to_arrow_table(), out / "kept_tags.parquet")
        corpus = encode(connection, settings.thread_count)
    storage.save(out / "release" / IN_RELEASE, corpus)

    found = corpus.tags.find(map(fold_tag, settings.blocked_tags))
    if unused := [tag for tag, at in zip(settings.blocked_tags, found, strict=True) if at < 0]:
        notices.append(f"No user has these blocked tags: {', '.join(unused)}.")
    return {
        "funnel": funnel._asdict(),
        "steps": funnel.steps(settings),
        "required_sources": funnel.required_sources,
        "coverage": funnel.coverage,
        "statistics": _statistics(Split(corpus, settings)),
        "notices": notices,
    }


def weigh_sources(run: Run, out: Path) -> Summary:
    """Weight each source's correspondences for each user, by MF-IUF, UF-IUF and NF-IUF.

    Folds reuse the weights of words, and weight tags again without their held-out users.
    """
    split = Split(load_corpus(run), run.settings)
    sources = {}
    for source in split.sources:
        weights = split.weights(source)
        storage.save(out / _WEIGHTS / source.name, weights)
        sources[source.name] = {
            "correspondences": weights.lexicon.size,
            "per_user": float(weights.rows.lengths[split.rows].mean()),
        }
        log.info("%s: %s weights", source.name, f"{len(weights.rows.entries):,}")
        split.known_weights(source).clear()
    if run.settings.model == "tcm" and not paper_sources(split):
        raise TcmError(
            "The paper's model needs descriptions, messages or follows, and the kept users have "
            "none. The default model can learn from tags alone: leave `model` unset."
        )
    return {
        "sources": sources,
        "absent": [source.name for source in SOURCES if source.name not in sources],
    }


def load_corpus(run: Run) -> Corpus:
    return Corpus.of_release(run.output("filter_users") / "release")


def whole_split(run: Run) -> Split:
    """The run's corpus with nobody hidden, and those of its weights that are there yet."""
    split = Split(load_corpus(run), run.settings)
    for source in SOURCES:
        if (folder := run.output("weigh_sources") / _WEIGHTS / source.name).is_dir():
            split.known_weights(source)[source.name] = storage.load(folder, Weights)
    return split


def _statistics(split: Split) -> Summary:
    """Section 5's means over the kept users."""
    profiles, users = split.everyone, len(split.users)
    neighbors = profiles.follows.take(split.users).columns
    kept_tag_totals = profiles.tags.renumbered(split.tag_places).lengths
    description = profiles.description.take(split.users)
    return {
        "tags": len(split.labels.columns) / users,
        "neighbors": len(neighbors) / users,
        "neighbor_tags": int(kept_tag_totals[neighbors].sum()) / users,
        "description_words": float(description.values.sum(dtype=np.float64)) / users,
    }
