"""The best columns of each row, a few users at a time so that memory stays bounded."""

from collections.abc import Callable

import numpy as np

from tcm.evaluation.interface import Ranking
from tcm.inlined.sums import add_row, drain
from tcm.kernels import lean_kernel
from tcm.model.dense import best
from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

_CHUNK_USERS = 256


def best_scores(
    scores_of: Callable[[np.ndarray], np.ndarray], users: int, top: int, threads: int
) -> Ranking:
    """Rank by `scores_of`, which gives a float32 row of scores for each user it is asked about."""
    ranking = Ranking.empty(users, top)

    def rank_chunk(span: slice) -> None:
        found = best(scores_of(np.arange(span.start, span.stop)), top)
        ranking.tags[span], ranking.scores[span] = found

    in_threads(rank_chunk, chunks(users, _CHUNK_USERS), threads)
    return ranking


def best_products(left: Rows, right: Rows, width: int, top: int, threads: int) -> Ranking:
    """Rank by the matrix product of positive `left` and `right`, which is never held."""
    ranking = Ranking.empty(left.height, top)

    def rank_chunk(span: slice) -> None:
        rows = left._replace(starts=left.starts[span.start : span.stop + 1])
        sums, touched = np.zeros((2, width), np.float32), np.empty(width + 1, np.int32)
        _multiply(rows, right, *sums, touched, ranking.tags[span], ranking.scores[span])

    in_threads(rank_chunk, chunks(left.height, _CHUNK_USERS), threads)
    return ranking


@lean_kernel
def _multiply(
    left: Rows,
    right: Rows,
    sums: np.ndarray,
    spare: np.ndarray,
    touched: np.ndarray,
    columns: np.ndarray,
    kept: np.ndarray,
) -> None:
    for row in range(len(columns)):
        size = 0
        for entry in range(left.starts[row], left.starts[row + 1]):
            size = add_row(right, left.columns[entry], left.values[entry], sums, touched, size)
        drain(sums, touched[:size], spare, columns[row], kept[row])
