"""A split's weights and tags, laid out for the kernels that go tag by tag."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import Source
from tcm.corpus.split import Split
from tcm.packed import Packed
from tcm.rows import Rows


class Occurrences(NamedTuple):
    """Every (user, tag) pair, grouped by tag."""

    starts: np.ndarray
    users: np.ndarray
    entries: np.ndarray  # the pair's place in the labels

    @classmethod
    def of(cls, labels: Rows, tag_count: int) -> "Occurrences":
        entries = np.argsort(labels.columns, kind="stable").astype(np.int32)
        starts = np.searchsorted(labels.columns[entries], np.arange(tag_count + 1))
        return cls(starts, labels.owners[entries], entries)


class TrainingSet(NamedTuple):
    """Correspondences are numbered through all sources, with the global one last."""

    weights: Packed  # a row for each training user
    offsets: np.ndarray  # each source's first number, then the global one's
    label_starts: np.ndarray
    occurrences: Occurrences

    @classmethod
    def of(cls, split: Split, sources: Iterable[Source]) -> "TrainingSet":
        weights = [split.weights(source) for source in sources]
        offsets = np.cumsum([0, *(lexicon.size for lexicon, _ in weights)])
        parts, threads = [rows for _, rows in weights], split.settings.thread_count
        return cls(
            Packed.beside(parts, offsets, split.rows, threads),
            offsets,
            split.labels.starts,
            Occurrences.of(split.labels, len(split.tags)),
        )

    @property
    def size(self) -> int:
        return int(self.offsets[-1]) + 1

    @property
    def tag_count(self) -> int:
        return len(self.occurrences.starts) - 1

    @property
    def commonest_tags(self) -> np.ndarray:
        return np.argsort(-np.diff(self.occurrences.starts), kind="stable").astype(np.int32)

    def balanced(self, tags: np.ndarray, parts: int) -> list[np.ndarray]:
        """`tags`, commonest first, in parts with nearly as many occurrences each."""
        sizes = np.diff(self.occurrences.starts)[tags].tolist()
        loads = [(0, part) for part in range(parts)]
        chosen = np.empty(len(tags), np.int32)
        for index, size in enumerate(sizes):
            load, chosen[index] = loads[0]
            heapq.heapreplace(loads, (load + size, loads[0][1]))
        return [tags[chosen == part] for part in range(parts)]
