"""A split's weights and tags, laid out for the kernels that go tag by tag."""

import heapq
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import SOURCES
from tcm.corpus.split import Weights
from tcm.rows import Rows


class Occurrences(NamedTuple):
    """Every (user, tag) pair, grouped by tag."""

    starts: np.ndarray
    users: np.ndarray
    entries: np.ndarray  # the pair's place in the labels


class TrainingSet(NamedTuple):
    """Correspondences are numbered through all sources, with the global one last."""

    weights: tuple[Rows, ...]  # one for each of SOURCES, so kernels compile once; may be empty
    offsets: np.ndarray  # each source's first number, then the global one's
    rows: np.ndarray  # each training user's row of the weights
    label_starts: np.ndarray
    occurrences: Occurrences

    @classmethod
    def of(
        cls, weights: Mapping[str, Weights], rows: np.ndarray, labels: Rows, tag_count: int
    ) -> "TrainingSet":
        nothing = Rows.empty(int(rows.max(initial=0)) + 1)
        used = [weights.get(source.name) for source in SOURCES]
        entries = np.argsort(labels.columns, kind="stable").astype(np.int32)
        starts = np.searchsorted(labels.columns[entries], np.arange(tag_count + 1))
        return cls(
            tuple(source.rows if source else nothing for source in used),
            np.cumsum([0, *(source.lexicon.size if source else 0 for source in used)]),
            rows,
            labels.starts,
            Occurrences(starts, labels.owners[entries], entries),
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
