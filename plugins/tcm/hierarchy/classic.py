"""Two well-known builders to measure against. Each returns every tag's parent."""

import numpy as np

from tcm.hierarchy.relations import Relations, best_of_each, falling
from tcm.rows import Rows, positions

_SIMILAR_ENOUGH = 0.1
_INCLUDED_ENOUGH = 0.3


def heymann(relations: Relations) -> np.ndarray:
    """By falling centrality, each tag under the most similar one placed, or the root.

    Centrality is the weighted degree in the graph of pairs that are similar enough.
    """
    similar = relations.similarity.where(relations.similarity.values >= _SIMILAR_ENOUGH)
    centrality = np.bincount(similar.columns, similar.values, relations.size)
    return _best_earlier(similar, falling(centrality))


def subsumption(relations: Relations) -> np.ndarray:
    """Each tag under the commoner tag with the highest P(parent | tag), or the root."""
    chances = relations.shared / relations.users[relations.similarity.owners]
    included = relations.similarity._replace(values=chances).where(chances >= _INCLUDED_ENOUGH)
    return _best_earlier(included, falling(relations.users))


def _best_earlier(strengths: Rows, order: np.ndarray) -> np.ndarray:
    places = positions(order, len(order))
    return best_of_each(strengths.where(places[strengths.columns] < places[strengths.owners]))
