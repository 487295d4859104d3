"""The correspondences that contributed most to each suggestion."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.model.scope import BySource, by_source, source_values
from tcm.parallel import lean_kernel
from tcm.rows import Rows

MOST_EVIDENCE = 3


class Grounds(NamedTuple):
    """Users x suggestions x evidence, the strongest first."""

    sources: np.ndarray  # a place in SOURCES, or -1 where there is no more
    correspondences: np.ndarray
    contributions: np.ndarray
    totals: np.ndarray  # users x suggestions: the contributions of all correspondences


def find_grounds(
    weights: Mapping[str, Rows],
    tables: Mapping[str, Rows],
    scales: Mapping[str, float],
    ranked: np.ndarray,
    tag_count: int,
) -> Grounds:
    """A correspondence contributes its source's scale x its weight x its entry for the tag."""
    shape = (*ranked.shape, MOST_EVIDENCE)
    grounds = Grounds(
        np.full(shape, -1, np.int32),
        np.zeros(shape, np.int32),
        np.zeros(shape, np.float32),
        np.zeros(ranked.shape, np.float32),
    )
    ranks = np.full(tag_count + 1, -1, np.int32)  # the spare place takes the padding of `ranked`
    by_sources = by_source(weights, len(ranked)), by_source(tables)
    _collect(*by_sources, source_values(scales), ranked, ranks, grounds)
    return grounds


@lean_kernel
def _collect(
    weights: BySource,
    tables: BySource,
    scales: np.ndarray,
    ranked: np.ndarray,
    ranks: np.ndarray,
    grounds: Grounds,
) -> None:
    for user in range(len(ranked)):
        for rank in range(ranked.shape[1]):
            ranks[ranked[user, rank]] = rank
        for source in range(len(weights)):
            own, table = weights[source], tables[source]
            for entry in range(own.starts[user], own.starts[user + 1]):
                place, weight = own.columns[entry], scales[source] * own.values[entry]
                tags = table.columns[table.starts[place] : table.starts[place + 1]]
                for index in range(len(tags)):
                    rank = ranks[np.uint32(tags[index])]
                    if rank >= 0:
                        contribution = weight * table.values[table.starts[place] + index]
                        grounds.totals[user, rank] += contribution
                        if contribution > grounds.contributions[user, rank, -1]:
                            _insert(grounds, user, rank, source, place, contribution)
        for rank in range(ranked.shape[1]):
            ranks[ranked[user, rank]] = -1


@lean_kernel
def _insert(
    grounds: Grounds, user: int, rank: int, source: int, place: int, contribution: float
) -> None:
    sources, places = grounds.sources[user, rank], grounds.correspondences[user, rank]
    contributions = grounds.contributions[user, rank]
    slot = len(sources) - 1
    while slot > 0 and contributions[slot - 1] < contribution:
        sources[slot], places[slot] = sources[slot - 1], places[slot - 1]
        contributions[slot] = contributions[slot - 1]
        slot -= 1
    sources[slot], places[slot], contributions[slot] = source, place, contribution
