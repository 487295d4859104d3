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
    shared: np.ndarray  # float32: for each entry of `similarity`, the documents that have both
    users: np.ndarray  # int64: D(t), the documents that have each tag
    documents: int

    @property
    def size(self) -> int:
        return len(self.users)


def relate(documents: Rows, tags: int, threads: int = 1) -> Relations:
    """The relations among `tags` tags, from a row of tags for each document."""
    has_tag = documents._replace(values=np.ones_like(documents.values)).to_scipy(tags)
    by_tag = has_tag.T.tocsr()
    users = np.diff(by_tag.indptr).astype(np.int64)
    lengths = np.sqrt(users)

    def relate_chunk(chunk: slice) -> Rows:
        shared = Rows.from_scipy(by_tag[chunk] @ has_tag)
        shared = shared.where(shared.columns != shared.owners + chunk.start)
        closest = shared._replace(values=shared.values / lengths[shared.columns])
        return shared.where(_is_strongest(shared, STRONGEST) | _is_strongest(closest, STRONGEST))

    shared = Rows.stack(in_threads(relate_chunk, chunks(tags, CHUNK_TAGS), threads))
    shared = Rows.from_scipy(shared.to_scipy(tags).sorted_indices())
    cosines = shared.values / (lengths[shared.owners] * lengths[shared.columns])
    similarity = Rows.of(shared.lengths, shared.columns, cosines)
    return Relations(similarity, shared.values, users, int(np.count_nonzero(documents.lengths)))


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
