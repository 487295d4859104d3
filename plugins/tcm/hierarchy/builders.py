"""The tree builders, by the names that `tree_method` takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tcm.corpus.split import Split
from tcm.hierarchy.classic import heymann, subsumption
from tcm.hierarchy.least_cost import least_cost
from tcm.hierarchy.nesting import nest
from tcm.hierarchy.ranking import TagRanks, rank
from tcm.hierarchy.relations import Relations, relate
from tcm.hierarchy.tree import Tree
from tcm.hierarchy.vocabulary import Vocabulary
from tcm.settings import Settings


class Study(NamedTuple):
    """All that a builder may know of the tags."""

    vocabulary: Vocabulary
    relations: Relations
    ranks: TagRanks

    @classmethod
    def of(cls, split: Split) -> "Study":
        """Every user's kept tags count here: the tree needs no complete profile."""
        documents = split.everyone.tags.renumbered(split.tag_places)
        relations = relate(documents, len(split.tags), split.settings.thread_count)
        return cls(Vocabulary.of(split), relations, rank(documents, relations))


def _least_cost(study: Study, settings: Settings) -> np.ndarray:
    similarity, order = study.relations.similarity, study.ranks.order(settings.tag_ranking)
    return least_cost(similarity, order, settings.tree_depth_weight, settings.tree_level_rule)


BUILDERS: dict[str, Callable[[Study, Settings], np.ndarray]] = {
    "auto": lambda study, _: nest(study.relations, study.vocabulary.words),
    "least-cost": _least_cost,
    "heymann": lambda study, _: heymann(study.relations),
    "subsumption": lambda study, _: subsumption(study.relations),
}


def build(method: str, study: Study, settings: Settings) -> Tree:
    return Tree.of(BUILDERS[method](study, settings), study.relations.similarity)
