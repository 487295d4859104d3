"""How general each tag is: the slides' I(t) and Lr(t), from entropy and the two counts."""

from typing import NamedTuple

import numpy as np

from tcm.hierarchy.relations import Relations, falling
from tcm.rows import Rows, positions

TOPICS = 100
FEATURES = ("entropy", "distinct_count", "raw_count")
_GENERALITY_RATIO = 2  # the slides' theta
_OFTEN_TOGETHER = 0.2  # the share of the rarer tag's documents that a training pair shares
_PENALTY = 0.01
_NEWTON_STEPS = 20


class TagRanks(NamedTuple):
    entropy: np.ndarray  # H(t)
    raw_count: np.ndarray  # C(t)
    information: np.ndarray  # I(t)
    learned: np.ndarray  # Lr(t)
    weights: list[float]  # Lr's, for the scaled `FEATURES`
    training_pairs: int

    def order(self, ranking: str) -> np.ndarray:
        """The tags by `information` or `learned`, the most general first, then the commonest."""
        return np.lexsort((-self.raw_count, -getattr(self, ranking))).astype(np.int32)


def rank(documents: Rows, relations: Relations) -> TagRanks:
    entropy = topic_entropy(documents, relations.size)
    raw_count = np.bincount(documents.columns, documents.values, relations.size)
    features = np.column_stack([entropy, np.log1p(relations.users), np.log1p(raw_count)])

    information = features.prod(axis=1)
    scaled = features / np.maximum(features.std(axis=0), 1e-3)
    general, specific = labelled_pairs(relations)
    weights = _fit_logistic(scaled[general] - scaled[specific])
    return TagRanks(
        entropy=entropy,
        raw_count=raw_count,
        information=information / (information.max() or 1),
        learned=(scaled * weights).sum(axis=1),
        weights=weights.tolist(),
        training_pairs=len(general),
    )


def topic_entropy(documents: Rows, tags: int, topics: int = TOPICS) -> np.ndarray:
    """H(t), in base 10, over the commonest topics of the documents that have the tag.

    A document's topic is its most frequent tag. A tied document is split evenly.
    """
    highest = np.zeros(documents.height, np.float32)
    np.maximum.at(highest, documents.owners, documents.values)
    tied = documents.where(documents.values == highest[documents.owners])
    shares = Rows.of(tied.lengths, tied.columns, 1 / tied.lengths[tied.owners])
    commonest = falling(np.bincount(shares.columns, shares.values, tags))[:topics]
    by_topic = shares.renumbered(positions(commonest, tags)).to_scipy(topics)

    has_tag = Rows.of(documents.lengths, documents.columns).to_scipy(tags)
    counts = (has_tag.T @ by_topic).toarray().astype(np.float64)
    chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    return (chances * np.log10(1 / np.where(chances > 0, chances, 1))).sum(axis=1)


def labelled_pairs(relations: Relations) -> tuple[np.ndarray, np.ndarray]:
    """Pairs that often meet, where D(general without specific) / D(the reverse) exceeds theta."""
    specific, general = relations.similarity.owners, relations.similarity.columns
    users, shared = relations.users, relations.shared
    is_frequent = shared >= _OFTEN_TOGETHER * users[specific]
    is_above = users[general] - shared > _GENERALITY_RATIO * (users[specific] - shared)
    return general[is_frequent & is_above], specific[is_frequent & is_above]


def _fit_logistic(differences: np.ndarray) -> np.ndarray:
    """Weights, with no intercept, under which each row of `differences` is likely positive.

    D alone separates the labels, so without the L2 penalty the weights would grow for ever.
    """
    pairs, width = max(len(differences), 1), differences.shape[1]
    weights = np.zeros(width)
    for _ in range(_NEWTON_STEPS):
        errors = 1 / (1 + np.exp(np.einsum("pf,f->p", differences, weights).clip(max=50)))
        slope = np.einsum("p,pf->f", errors, differences) / pairs - _PENALTY * weights
        spread = differences * (errors * (1 - errors))[:, None]
        curvature = np.einsum("pf,pg->fg", spread, differences) / pairs + _PENALTY * np.eye(width)
        step = np.linalg.solve(curvature, slope)
        weights += step
        if np.abs(step).max() < 1e-6:
            break
    return weights
