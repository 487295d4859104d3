"""The stages that rank the tags, build their tree, and tune recommendation from it."""

import logging
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm import storage
from tcm.hierarchy import known
from tcm.hierarchy.builders import BUILDERS, Study, build
from tcm.hierarchy.likeness import likeness
from tcm.hierarchy.published import Hierarchy, Tuning
from tcm.hierarchy.ranking import FEATURES, TagRanks
from tcm.hierarchy.relations import strongest
from tcm.hierarchy.rivals import Rivals, text_part
from tcm.hierarchy.tree import Tree
from tcm.hierarchy.trial import TOP, run_trial
from tcm.model.methods import method_of
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.run import Run, Summary
from tcm.rows import Rows, positions

log = logging.getLogger(__name__)

_SHOWN_TAGS = 20


def rank_tags(run: Run, out: Path) -> Summary:
    """Count which tags go together, and rank them from general to specific by I(t) and Lr(t)."""
    study = Study.of_split(whole_split(run))
    storage.save(out / "study", study)
    vocabulary, relations, ranks, _ = study
    log.info("Ranked %d tags of %d users.", relations.size, relations.documents)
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
    settings, study = run.settings, storage.load(run.output("rank_tags") / "study", Study)
    vocabulary, relations, ranks, _ = study
    vectors = storage.load(run.output("train") / "tag_vectors", Rows)
    study = study._replace(likeness=likeness(vectors, settings.thread_count))

    trees = {method: build(method, study, settings) for method in BUILDERS}
    builders: dict[str, Summary] = {method: tree.shape() for method, tree in trees.items()}
    notices = _score(trees, study, settings.known_tree, builders) if settings.known_tree else []
    for method, figures in builders.items():
        log.info("The %s tree is %d deep", method, figures["depth"])

    alike = strongest(study.both_similarities(), _SHOWN_TAGS)
    hierarchy = Hierarchy(
        vocabulary=vocabulary,
        ranks=positions(ranks.order(settings.tag_ranking), relations.size) + 1,
        trees={"default": trees[settings.tree_method], "heymann": trees["heymann"]},
        relations=relations,
        alike=alike._replace(values=alike.values / 2),
    )
    storage.save(out / "release" / "model" / "tree", hierarchy)
    pq.write_table(_table(hierarchy, ranks), out / "release" / "hierarchy.parquet")
    return {
        "method": settings.tree_method,
        "tags": relations.size,
        **builders[settings.tree_method],
        "builders": builders,
        "notices": notices,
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
        log.info("Case %s: scored on %d users", case, result["documents"])
    return {"top": TOP, "cases": cases}


def _score(trees: dict[str, Tree], study: Study, file: str, builders: Summary) -> list[str]:
    """Add each tree's scores to its entry of `builders`, and say how they came out."""
    truth = known.read(Path(file))
    for method, tree in trees.items():
        builders[method] |= known.score(tree, study.vocabulary.folded, truth)
    shared = builders["auto"]["scored_tags"]
    if shared < 2:
        return [f"The known tree holds {shared} of the kept tags, so its scores say nothing."]
    scores = ", ".join(f"{name} {figures['ancestor_f1']:.3f}" for name, figures in builders.items())
    return [f"Ancestor F1 on the {shared:,} tags shared with the known tree: {scores}."]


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
