"""The stages that rank the tags, build their tree, and tune recommendation from it."""

import logging
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm import storage
from tcm.hierarchy.builders import BUILDERS, build, documents_of
from tcm.hierarchy.likeness import likeness, mean_of
from tcm.hierarchy.published import Hierarchy, Tuning
from tcm.hierarchy.ranking import FEATURES, TagRanks, rank
from tcm.hierarchy.relations import Relations, relate, strongest
from tcm.hierarchy.rivals import Rivals, text_part
from tcm.hierarchy.trial import TOP, run_trial
from tcm.hierarchy.vocabulary import Vocabulary
from tcm.model.methods import method_of
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.run import Run, Summary
from tcm.rows import Rows, positions

log = logging.getLogger(__name__)

_SHOWN_TAGS = 20


def rank_tags(run: Run, out: Path) -> Summary:
    """Count which tags go together, and rank them from general to specific by I(t) and Lr(t)."""
    split = whole_split(run)
    documents, vocabulary = documents_of(split), Vocabulary.of(split)
    relations = relate(documents, len(split.tags), run.settings.thread_count)
    ranks = rank(documents, relations)
    log.info("Ranked %d tags of %d users.", relations.size, relations.documents)
    storage.save(out / "vocabulary", vocabulary)
    storage.save(out / "relations", relations)
    storage.save(out / "ranks", ranks)
    return {
        "tags": relations.size,
        "documents": relations.documents,
        "training_pairs": ranks.training_pairs,
        "learned_weights": dict(zip(FEATURES, ranks.weights, strict=True)),
        "top": {
            ranking: [vocabulary.names[tag] for tag in ranks.order(ranking)[:_SHOWN_TAGS]]
            for ranking in ("information", "learned")
        },
    }


def build_tree(run: Run, out: Path) -> Summary:
    """Build the tag tree by every method, and publish the one that `tree_method` names.

    With `known_tree` set, each is scored against that tree.
    """
    settings, ranked = run.settings, run.output("rank_tags")
    vocabulary = storage.load(ranked / "vocabulary", Vocabulary)
    relations = storage.load(ranked / "relations", Relations)
    ranks = storage.load(ranked / "ranks", TagRanks)
    vectors = storage.load(run.output("train") / "tag_vectors", Rows)
    similarity = mean_of(relations.similarity, likeness(vectors, settings.thread_count))

    trees = {method: build(method, relations, ranks, settings) for method in BUILDERS}
    builders: dict[str, Summary] = {method: tree.shape() for method, tree in trees.items()}
    for method, figures in builders.items():
        log.info("%s: %s", method, figures)

    hierarchy = Hierarchy(
        vocabulary=vocabulary,
        ranks=positions(ranks.order(settings.tag_ranking), relations.size) + 1,
        trees={"default": trees[settings.tree_method], "heymann": trees["heymann"]},
        relations=relations,
        alike=strongest(similarity, _SHOWN_TAGS),
    )
    storage.save(out / "release" / "model" / "tree", hierarchy)
    pq.write_table(_table(hierarchy, ranks), out / "release" / "hierarchy.parquet")
    return {
        "method": settings.tree_method,
        "tags": relations.size,
        **builders[settings.tree_method],
        "builders": builders,
    }


def evaluate_recommendation(run: Run, out: Path) -> Summary:
    """Hide part of some users' tags and recommend them back, beside CF, PMM and the model.

    Validation users choose how `tcm recommend` blends the tree and the model in each case.
    """
    whole = whole_split(run)
    outcomes = run_trial(whole, method_of(run.settings))
    blends = {case: outcome.blends for case, outcome in outcomes.items()}
    tuning = Tuning(blends, text_part(whole), Rivals.fit(whole))
    storage.save(out / "release" / "model" / "recommender", tuning)
    cases = {
        case: {
            "documents": documents,
            "blend": tuned["default"]._asdict(),
            "a": tuned["tree"].tree,
            "methods": figures,
        }
        for case, (tuned, documents, figures) in outcomes.items()
        if documents
    }
    for case, result in cases.items():
        log.info("%s: %s", case, result)
    return {"top": TOP, "cases": cases}


def _table(hierarchy: Hierarchy, ranks: TagRanks) -> pa.Table:
    """One row a tag, the most general first."""
    tree, names = hierarchy.trees["default"], pa.array(hierarchy.vocabulary.names, pa.string())
    columns = {
        "tag": names,
        "parent": names.take(pa.array(tree.parents, mask=tree.parents < 0)),
        "depth": tree.depths,
        "rank": hierarchy.ranks,
        "users": hierarchy.relations.users,
        "entropy": ranks.entropy,
        "information": ranks.information,
        "learned": ranks.learned,
    }
    return pa.table(columns).take(np.argsort(hierarchy.ranks))
