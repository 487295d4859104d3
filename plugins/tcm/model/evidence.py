"""The correspondences that contributed most to each suggestion."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import SOURCES
from tcm.inlined.best import insert
from tcm.inlined.prefetching import prefetch_rows
from tcm.kernels import lean_kernel
from tcm.model.scope import BySource, by_source, source_values
from tcm.rows import Rows

MOST_EVIDENCE = 3


class Grounds(NamedTuple):
    """Users x suggestions x evidence, the strongest first."""

    sources: np.ndarray  # a place in SOURCES, or -1 where there is no more
    correspondences: np.ndarray
    contributions: np.ndarray
    totals: np.ndarray  # users x suggestions: the contributions of all correspondences


class _Found(NamedTuple):
    keys: np.ndarray  # a correspondence x the number of sources + its source
    contributions: np.ndarray
    totals: np.ndarray


def find_grounds(
    weights: Mapping[str, Rows],
    tables: Mapping[str, Rows],
    scales: Mapping[str, float],
    ranked: np.ndarray,
    tag_count: int,
) -> Grounds:
    """A correspondence contributes its source's scale x its weight x its entry for the tag."""
    shape = (*ranked.shape, MOST_EVIDENCE)
    found = _Found(np.zeros(shape, np.int64), np.zeros(shape, "f4"), np.zeros(ranked.shape, "f4"))
    ranks = np.full(tag_count + 1, -1, np.int32)  # the spare place takes the padding of `ranked`
    by_sources = by_source(weights, len(ranked)), by_source(tables)
    _collect(*by_sources, source_values(scales), ranked, ranks, found)
    places, sources = np.divmod(found.keys, len(SOURCES))
    sources[found.contributions == 0] = -1
    return Grounds(sources, places, found.contributions, found.totals)


@lean_kernel
def _collect(
    weights: BySource,
    tables: BySource,
    scales: np.ndarray,
    ranked: np.ndarray,
    ranks: np.ndarray,
    found: _Found,
) -> None:
    for user in range(len(ranked)):
        for rank in range(ranked.shape[1]):
            ranks[ranked[user, rank]] = rank
        for source in range(len(weights)):
            own, table = weights[source], tables[source]
            for entry in range(own.starts[user], own.starts[user + 1]):
                prefetch_rows(table, own.columns, entry)
                place, weight = own.columns[entry], scales[source] * own.values[entry]
                tags = table.columns[table.starts[place] : table.starts[place + 1]]
                for index in range(len(tags)):
                    rank = ranks[np.uint32(tags[index])]
                    if rank >= 0:
                        contribution = weight * table.values[table.starts[place] + index]
                        found.totals[user, rank] += contribution
                        best = found.contributions[user, rank]
                        if contribution > best[-1]:
                            key = place * len(weights) + source
                            insert(key, contribution, found.keys[user, rank], best)
        for rank in range(ranked.shape[1]):
            ranks[ranked[user, rank]] = -1
