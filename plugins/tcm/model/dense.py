"""A batch's scores for every tag, and the best of them. Batches are sized to stay in cache."""

import numpy as np

from tcm.evaluation.interface import Ranking
from tcm.inlined.best import keep_best
from tcm.inlined.prefetching import prefetch_rows
from tcm.inlined.sums import add_scaled
from tcm.kernels import lean_kernel
from tcm.rows import Rows


@lean_kernel
def add_product(left: Rows, right: Rows, scale: float, scores: np.ndarray) -> None:
    """scores += scale * left @ right"""
    for user in range(len(scores)):
        row = scores[user]
        for entry in range(left.starts[user], left.starts[user + 1]):
            prefetch_rows(right, left.columns, entry)
            add_scaled(right, left.columns[entry], np.float32(scale) * left.values[entry], row)


def best(scores: np.ndarray, top: int) -> Ranking:
    """Each row's highest positive scores. Of equal ones, the lower column comes first."""
    ranking = Ranking.empty(len(scores), top)
    _select(scores, ranking)
    return ranking


@lean_kernel
def _select(scores: np.ndarray, ranking: Ranking) -> None:
    for user in range(len(scores)):
        keep_best(scores[user], ranking.tags[user], ranking.scores[user])
