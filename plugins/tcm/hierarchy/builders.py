"""The tree builders, by the names that `tree_method` takes."""

from collections.abc import Callable

import numpy as np

from tcm.corpus.split import Split
from tcm.hierarchy.classic import heymann, subsumption
from tcm.hierarchy.least_cost import least_cost
from tcm.hierarchy.ranking import TagRanks
from tcm.hierarchy.relations import Relations
from tcm.hierarchy.tree import Tree
from tcm.rows import Rows
from tcm.settings import Settings


def documents_of(split: Split) -> Rows:
    """Every user's kept tags, with their counts. The tree needs no complete profile."""
    return split.everyone.tags.renumbered(split.tag_places)


def _least_cost(relations: Relations, ranks: TagRanks, settings: Settings) -> np.ndarray:
    order = ranks.order(settings.tag_ranking)
    return least_cost(
        relations.similarity, order, settings.tree_depth_weight, settings.tree_level_rule
    )


BUILDERS: dict[str, Callable[[Relations, TagRanks, Settings], np.ndarray]] = {
    "auto": _least_cost,
    "least-cost": _least_cost,
    "heymann": lambda relations, *_: heymann(relations),
    "subsumption": lambda relations, *_: subsumption(relations),
}


def build(method: str, relations: Relations, ranks: TagRanks, settings: Settings) -> Tree:
    return Tree.of(BUILDERS[method](relations, ranks, settings), relations.similarity)
