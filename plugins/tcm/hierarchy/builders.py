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
from tcm.rows import Rows
from tcm.settings import Settings


class Study(NamedTuple):
    """All that a builder may know of the tags."""

    vocabulary: Vocabulary
    relations: Relations
    ranks: TagRanks
    likeness: Rows  # by correspondences; empty until a model is trained

    @classmethod
    def of(cls, vocabulary: Vocabulary, documents: Rows, threads: int = 1) -> "Study":
        relations = relate(documents, len(vocabulary.names), threads)
        return cls(vocabulary, relations, rank(documents, relations), Rows.empty(relations.size))

    @classmethod
    def of_split(cls, split: Split) -> "Study":
        """Every user's kept tags count here: the tree needs no complete profile."""
        documents = split.everyone.tags.renumbered(split.tag_places)
        return cls.of(Vocabulary.of(split), documents, split.settings.thread_count)

    def both_similarities(self) -> Rows:
        """W plus the likeness."""
        tags = self.relations.size
        total = self.relations.similarity.to_scipy(tags) + self.likeness.to_scipy(tags)
        return Rows.from_scipy(total)


def _least_cost(similarity: Rows, study: Study, settings: Settings) -> np.ndarray:
    order = study.ranks.order(settings.tag_ranking)
    return least_cost(similarity, order, settings.tree_depth_weight, settings.tree_level_rule)


BUILDERS: dict[str, Callable[[Study, Settings], np.ndarray]] = {
    "auto": lambda study, _: nest(study.relations, study.vocabulary.words),
    "least-cost": lambda study, rules: _least_cost(study.relations.similarity, study, rules),
    "correspondences": lambda study, rules: _least_cost(study.both_similarities(), study, rules),
    "heymann": lambda study, _: heymann(study.relations),
    "subsumption": lambda study, _: subsumption(study.relations),
}


def build(method: str, study: Study, settings: Settings) -> Tree:
    return Tree.of(BUILDERS[method](study, settings), study.relations.similarity)
