"""What a trained model knows of the corpus: its tags, and each source's correspondences."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import BY_NAME, SOURCES, Source
from tcm.corpus.split import Split
from tcm.corpus.weighting import Lexicon, weigh
from tcm.inlined.packing import column_of
from tcm.kernels import lean_kernel
from tcm.packed import Packed
from tcm.rows import Rows

BySource = tuple[Rows, ...]


class Scope(NamedTuple):
    tags: np.ndarray  # the corpus's number of each of the model's tags
    tag_places: np.ndarray  # the reverse, with -1 for the others
    lexicons: dict[str, Lexicon]

    @classmethod
    def of(cls, split: Split, sources: Iterable[Source]) -> "Scope":
        lexicons = {}
        for source in sources:
            lexicon, weights = split.weights(source)
            # Text weights are shared by all splits, so they hold words of hidden users too.
            is_trained = np.zeros(lexicon.size, np.bool_)
            _mark_columns(weights, split.rows, is_trained)
            lexicons[source.name] = lexicon.narrowed(is_trained)
        return cls(split.tags, split.tag_places, lexicons)

    def weigh(self, profiles: Profiles, everyone: Profiles) -> dict[str, Rows]:
        return {
            name: weigh(BY_NAME[name], lexicon, profiles, everyone)
            for name, lexicon in self.lexicons.items()
        }


def by_source(parts: Mapping[str, Rows], height: int = 0) -> BySource:
    """A tuple with one entry for each of SOURCES, so that a kernel compiles once for any data."""
    nothing = Rows.empty(height)
    return tuple(parts.get(source.name, nothing) for source in SOURCES)


def source_values(values: Mapping[str, float]) -> np.ndarray:
    return np.array([values.get(source.name, 0) for source in SOURCES], np.float32)


@lean_kernel
def _mark_columns(weights: Packed, rows: np.ndarray, marks: np.ndarray) -> None:
    for row in rows:
        for entry in weights.entries[weights.starts[row] : weights.starts[row + 1]]:
            marks[column_of(entry, weights.mask)] = True
