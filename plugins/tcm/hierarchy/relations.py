"""Which tags go together. Each tag keeps only its strongest relations, so size grows linearly."""

from typing import NamedTuple

import numpy as np

from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

STRONGEST = 64
CHUNK_TAGS = 128


class Relations(NamedTuple):
    """A row for each tag, with the tags most similar to it and those it meets most often."""

    similarity: Rows  # W: the cosine of the two tags' sets of documents
    shared: np.ndarray  # for each entry of `similarity`, the documents that have both tags
    affinity: np.ndarray  # the same, weighted: see `_emphasis`
    users: np.ndarray  # D(t): the documents that have each tag
    chance_shared: np.ndarray  # what `shared` would be if tags were unrelated
    chance_affinity: np.ndarray
    mass: np.ndarray  # each tag's emphasis, summed over the documents
    documents: int

    @property
    def size(self) -> int:
        return len(self.users)


def relate(documents: Rows, tags: int, threads: int = 1) -> Relations:
    """The relations among `tags` tags, from a row of tags and counts for each document."""
    presence, emphasis = Rows.of(documents.lengths, documents.columns), _emphasis(documents)
    factors = [(m.T.tocsr(), m) for m in (presence.to_scipy(tags), emphasis.to_scipy(tags))]
    users = np.bincount(documents.columns, minlength=tags)
    lengths = np.sqrt(users)

    def relate_chunk(chunk: slice) -> tuple[Rows, Rows]:
        # Both products have the same entries, in the same order.
        shared, affinity = (Rows.from_scipy(by_tag[chunk] @ rows) for by_tag, rows in factors)
        is_other = shared.columns != shared.owners + chunk.start
        oftenest = shared._replace(values=shared.values * is_other)
        closest = shared._replace(values=oftenest.values / lengths[shared.columns])
        kept = is_other & (_is_strongest(oftenest, STRONGEST) | _is_strongest(closest, STRONGEST))
        return shared.where(kept), affinity.where(kept)

    parts = in_threads(relate_chunk, chunks(tags, CHUNK_TAGS), threads)
    shared, affinity = map(Rows.stack, zip(*parts, strict=True))
    cosines = shared.values / (lengths[shared.owners] * lengths[shared.columns])
    return Relations(
        similarity=Rows.of(shared.lengths, shared.columns, cosines),
        shared=shared.values,
        affinity=affinity.values,
        users=users,
        chance_shared=_by_chance(presence, shared),
        chance_affinity=_by_chance(emphasis, shared),
        mass=np.bincount(emphasis.columns, emphasis.values, tags),
        documents=int(np.count_nonzero(documents.lengths)),
    )


def _emphasis(documents: Rows) -> Rows:
    """A tag weighs more in a document that repeats it, and less in one with many other tags."""
    weights, owners = np.sqrt(documents.values), documents.owners
    weights = weights / np.sqrt(np.bincount(owners, weights))[owners]
    return Rows.of(documents.lengths, documents.columns, weights)


def _by_chance(documents: Rows, pairs: Rows) -> np.ndarray:
    """Each pair's product, had the tags been shuffled among documents of about the same length.

    Otherwise any two tags of much-tagged documents would seem related.
    """
    weights, owners, tags = documents.values, documents.owners, pairs.owners
    partners = np.bincount(owners, weights)[owners] - weights
    bands = (2 * np.log2(documents.lengths[owners])).astype(np.int8)
    expected = np.zeros(len(tags), np.float32)
    for band in np.unique(bands[bands > 0]):
        within = bands == band
        shares = np.bincount(documents.columns[within], weights[within], pairs.height)
        shares *= np.sqrt((weights[within] * partners[within]).sum()) / shares.sum()
        expected += shares[tags] * shares[pairs.columns]
    return expected


def strongest(rows: Rows, count: int) -> Rows:
    """The `count` largest entries of each row."""
    return rows.where(_is_strongest(rows, count))


def _is_strongest(rows: Rows, count: int) -> np.ndarray:
    kept = np.ones(len(rows.values), bool)
    for row in np.flatnonzero(rows.lengths > count):
        span = slice(rows.starts[row], rows.starts[row + 1])
        kept[span][np.argpartition(rows.values[span], -count)[:-count]] = False
    return kept


def best_of_each(rows: Rows) -> np.ndarray:
    """The column of each row's largest value, the first on a tie; -1 for an empty row."""
    filled = np.flatnonzero(rows.lengths)
    best = np.full(rows.height, -1, np.int32)
    if len(filled):
        largest = np.maximum.reduceat(rows.values, rows.starts[filled])
        winners = rows.where(rows.values == np.repeat(largest, rows.lengths[filled]))
        best[filled] = winners.columns[winners.starts[filled]]
    return best


def falling(scores: np.ndarray) -> np.ndarray:
    """Places in `scores`, from the highest score down. Ties keep their order."""
    return np.argsort(-scores, kind="stable").astype(np.int32)
