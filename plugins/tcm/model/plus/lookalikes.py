"""The tags of the training users who share most correspondences with a user.

This sees what words mean together, which sums over single correspondences cannot.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import BY_NAME
from tcm.inlined.prefetching import prefetch, prefetch_rows
from tcm.inlined.sums import add_scaled, drain, total_length
from tcm.kernels import lean_kernel
from tcm.model.plus.trimming import largest
from tcm.model.scope import BySource, by_source
from tcm.rows import Rows

_WIDE = 60
_NARROW = 10


class Circles(NamedTuple):
    """Each user's lookalikes, the nearest first. One whose similarity is 0 does not count."""

    members: np.ndarray
    similarities: np.ndarray

    def span(self, users: slice) -> "Circles":
        return Circles(self.members[users], self.similarities[users])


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

    def find(self, weights: BySource, own_tags: Rows) -> Circles:
        postings, shape = by_source(self.postings), (own_tags.height, _WIDE)
        circles = Circles(np.empty(shape, np.int32), np.empty(shape, np.float32))
        sums, room = np.zeros(self.labels.height, np.float32), _most_postings(weights, postings)
        _search(weights, postings, sums, np.empty(room, np.int32), np.empty(room, "f4"), circles)
        _drop_useless(self.labels, own_tags, circles)
        return circles

    def vote(self, circles: Circles, wide: np.ndarray, narrow: np.ndarray) -> None:
        """Add to users x tags the votes of the whole circle, and of its nearest few."""
        _count_votes(self.labels, circles, _WIDE, wide)
        _count_votes(self.labels, circles, _NARROW, narrow)


@lean_kernel
def _most_postings(weights: BySource, postings: BySource) -> int:
    """How many the longest search reads."""
    most = 0
    for user in range(len(weights[0].starts) - 1):
        count = 0
        for source in range(len(weights)):
            own = weights[source]
            places = own.columns[own.starts[user] : own.starts[user + 1]]
            count += total_length(postings[source], places)
        most = max(most, count)
    return most


@lean_kernel
def _search(
    weights: BySource,
    postings: BySource,
    sums: np.ndarray,
    touched: np.ndarray,
    spare: np.ndarray,
    out: Circles,
) -> None:
    for user in range(len(out.members)):
        size = 0
        for source in range(len(weights)):
            own, index = weights[source], postings[source]
            for entry in range(own.starts[user], own.starts[user + 1]):
                prefetch_rows(index, own.columns, entry)
                place, weight = own.columns[entry], np.sqrt(own.values[entry])
                add_scaled(index, place, weight, sums)
                # Repeats are listed too: unlike `add_row`, this never waits for a distant sum.
                others = index.columns[index.starts[place] : index.starts[place + 1]]
                listed, size = touched[size:], size + len(others)
                for at in range(len(others)):
                    listed[at] = others[at]
        drain(sums, touched[:size], spare, out.members[user], out.similarities[user])


@lean_kernel
def _drop_useless(labels: Rows, own_tags: Rows, circles: Circles) -> None:
    """Someone with no further tag has nothing to offer. It is often the user themself."""
    for user in range(len(circles.members)):
        own = own_tags.columns[own_tags.starts[user] : own_tags.starts[user + 1]]
        members = circles.members[user]
        for other in members:
            prefetch(labels.columns, labels.starts[other])
        for rank, other in enumerate(members):
            if other >= 0 and _within(
                labels.columns[labels.starts[other] : labels.starts[other + 1]], own
            ):
                circles.similarities[user, rank] = 0


@lean_kernel
def _count_votes(labels: Rows, circles: Circles, size: int, votes: np.ndarray) -> None:
    for user in range(len(votes)):
        members, similarities = circles.members[user], circles.similarities[user]
        total = 0.0
        for rank in range(size):
            prefetch(labels.columns, labels.starts[members[rank]])
            total += np.float64(similarities[rank]) ** 3
        for rank in range(size):
            if similarities[rank] > 0:
                other, vote = members[rank], np.float64(similarities[rank]) ** 3 / total
                for tag in labels.columns[labels.starts[other] : labels.starts[other + 1]]:
                    votes[user, tag] += vote


@lean_kernel
def _within(tags: np.ndarray, others: np.ndarray) -> bool:
    """Whether `others` has every one of `tags`. Both are sorted."""
    matched = 0
    for other in others:
        if matched < len(tags) and tags[matched] == other:
            matched += 1
    return matched == len(tags)
