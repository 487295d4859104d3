"""The tags of the training users who share most correspondences with a user.

This sees what words mean together, which sums over single correspondences cannot.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import BY_NAME
from tcm.inlined.best import add_row, drain
from tcm.inlined.prefetching import prefetch_rows
from tcm.model.plus.trimming import largest
from tcm.model.scope import BySource, by_source
from tcm.parallel import lean_kernel
from tcm.rows import Rows

_WIDE = 60
_NARROW = 10


class Lookalikes(NamedTuple):
    postings: dict[str, Rows]  # each correspondence's strongest users
    labels: Rows

    @classmethod
    def of(
        cls,
        weights: Mapping[str, Rows],
        sizes: Mapping[str, int],
        scales: Mapping[str, float],
        labels: Rows,
        most: Mapping[str, int],
    ) -> "Lookalikes":
        """Similarity is the cosine of square-rooted weights. Own tags, if known, add to it."""
        squares = np.zeros(labels.height, np.float32)
        for name, rows in weights.items():
            if BY_NAME[name].part != "tags":
                squares[rows.lengths > 0] += scales[name] ** 2
        lengths = np.sqrt(np.where(squares > 0, squares, 1))
        postings = {}
        for name, rows in weights.items():
            users = largest(rows.transposed(sizes[name]), most[name], rescale=False)
            values = np.sqrt(users.values) * scales[name] ** 2 / lengths[users.columns]
            postings[name] = users._replace(values=values)
        return cls(postings, labels)

    def vote(self, weights: BySource, own_tags: Rows, votes: np.ndarray) -> np.ndarray:
        """Fill 2 x users x tags with the votes of the wide circle and the narrow one.

        Returns each user's similarity to their nearest lookalike.
        """
        size = self.labels.height
        search = _Search(
            np.zeros(size, np.float32),
            np.empty(size + 1, np.int32),
            np.empty(_WIDE, np.int32),
            np.empty(_WIDE, np.float32),
        )
        nearest = np.zeros(own_tags.height, np.float32)
        _vote(weights, own_tags, by_source(self.postings), self.labels, search, votes, nearest)
        return nearest


class _Search(NamedTuple):
    sums: np.ndarray
    touched: np.ndarray
    found: np.ndarray
    similarities: np.ndarray


@lean_kernel
def _vote(
    weights: BySource,
    own_tags: Rows,
    postings: BySource,
    labels: Rows,
    search: _Search,
    votes: np.ndarray,
    nearest: np.ndarray,
) -> None:
    for user in range(len(nearest)):
        touched = search.touched[: _add_postings(weights, user, postings, search)]
        for rank in range(_WIDE):
            search.similarities[rank] = 0
        drain(search.sums, touched, search.found, search.similarities)
        own = own_tags.columns[own_tags.starts[user] : own_tags.starts[user + 1]]
        for rank in range(_WIDE - 1, -1, -1):
            if search.similarities[rank] > 0:
                other = search.found[rank]
                # Someone with no further tag has nothing to offer. It is often the user themself.
                if _within(labels.columns[labels.starts[other] : labels.starts[other + 1]], own):
                    search.similarities[rank] = 0
                else:
                    nearest[user] = search.similarities[rank]
        _count_votes(search, _WIDE, labels, votes[0, user])
        _count_votes(search, _NARROW, labels, votes[1, user])


@lean_kernel
def _add_postings(weights: BySource, user: int, postings: BySource, search: _Search) -> int:
    size = 0
    for source in range(len(weights)):
        own, index = weights[source], postings[source]
        for entry in range(own.starts[user], own.starts[user + 1]):
            prefetch_rows(index, own.columns, entry)
            place, weight = own.columns[entry], np.sqrt(own.values[entry])
            size = add_row(index, place, weight, search.sums, search.touched, size)
    return size


@lean_kernel
def _count_votes(search: _Search, circle: int, labels: Rows, votes: np.ndarray) -> None:
    total = 0.0
    for similarity in search.similarities[:circle]:
        total += np.float64(similarity) ** 3
    for rank in range(circle):
        if search.similarities[rank] > 0:
            other, vote = search.found[rank], np.float64(search.similarities[rank]) ** 3 / total
            for tag in labels.columns[labels.starts[other] : labels.starts[other + 1]]:
                votes[tag] += vote


@lean_kernel
def _within(tags: np.ndarray, others: np.ndarray) -> bool:
    """Whether `others` has every one of `tags`. Both are sorted."""
    matched = 0
    for other in others:
        if matched < len(tags) and tags[matched] == other:
            matched += 1
    return matched == len(tags)
