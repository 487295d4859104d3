"""Normalised discounted cumulative gain, as on slide 47."""

import numpy as np
from numpy.typing import ArrayLike


def ndcg(relevances: ArrayLike, ideal: ArrayLike | None = None) -> np.ndarray:
    """DCG / IDCG along the last axis, where DCG sums (2^relevance - 1) / log2(1 + rank).

    `ideal` holds the relevances of the best possible list; by default, the same ones. A list that
    could gain nothing scores 0.
    """
    best = _dcg(-np.sort(-np.asarray(relevances if ideal is None else ideal, float)))
    return _dcg(np.asarray(relevances, float)) / np.where(best > 0, best, 1)


def _dcg(relevances: np.ndarray) -> np.ndarray:
    ranks = np.arange(1, relevances.shape[-1] + 1)
    return ((2**relevances - 1) / np.log2(1 + ranks)).sum(axis=-1)
