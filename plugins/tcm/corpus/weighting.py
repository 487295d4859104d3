"""MF-IUF, UF-IUF and NF-IUF (section 4 of the paper).

Each is a count, over a per-user total, times log(|U| / |U_w|). Scaling a user's weights to sum
to 1 cancels the total, so one kernel serves every source.
"""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import Source
from tcm.parallel import chunks, in_threads, lean_kernel
from tcm.rows import Rows, positions

_CHUNK_USERS = 1024


class Lexicon(NamedTuple):
    """A source's correspondences, the commonest first so that they share cache lines."""

    items: np.ndarray  # int32: each correspondence's word or tag in the corpus
    places: np.ndarray  # int32: the reverse, with -1 for those that carry no weight
    rarity: np.ndarray  # float32: each correspondence's IUF

    @classmethod
    def from_counts(cls, users_with_item: np.ndarray, users: int) -> "Lexicon":
        items = np.flatnonzero((users_with_item > 0) & (users_with_item < users))
        items = items[np.argsort(-users_with_item[items], kind="stable")].astype(np.int32)
        rarity = np.log(users / users_with_item[items]).astype(np.float32)
        return cls(items, positions(items, len(users_with_item)), rarity)

    @property
    def size(self) -> int:
        return len(self.items)

    def narrowed(self, kept: np.ndarray) -> "Lexicon":
        """The same numbering, with no weight for the correspondences that the mask drops."""
        places = self.places.copy()
        places[self.items[~kept]] = -1
        return self._replace(places=places)


def weigh(
    source: Source, lexicon: Lexicon, profiles: Profiles, everyone: Profiles, threads: int = 1
) -> Rows:
    """The weights of `profiles`, whose neighbours are rows of `everyone`."""
    material = getattr(everyone if source.via else profiles, source.material)
    if source.via:
        members = getattr(profiles, source.via)
    else:
        members = Rows.of(np.ones(profiles.size, np.int64), np.arange(profiles.size))
    # A neighbour, or a tag, counts once however often it repeats.
    counted = source.via is None and source.material != "tags"

    def weigh_chunk(users: slice) -> Rows:
        starts = members.starts[users.start : users.stop + 1]
        rows = members.columns[starts[0] : starts[-1]]
        most = int((material.starts[rows + 1] - material.starts[rows]).sum())
        room = min(most, (len(starts) - 1) * lexicon.size) + 1
        out = Rows(np.zeros_like(starts), np.empty(room, np.int32), np.empty(room, np.float32))
        sums = np.zeros(lexicon.size, np.float32)
        size = _weigh(members._replace(starts=starts), material, counted, lexicon, sums, out)
        return Rows(out.starts, out.columns[:size], out.values[:size])

    return Rows.stack(in_threads(weigh_chunk, chunks(profiles.size, _CHUNK_USERS), threads))


@lean_kernel
def _weigh(
    members: Rows, material: Rows, counted: bool, lexicon: Lexicon, sums: np.ndarray, out: Rows
) -> int:
    size = 0
    for user in range(len(members.starts) - 1):
        first = size
        for member in members.columns[members.starts[user] : members.starts[user + 1]]:
            for entry in range(material.starts[member], material.starts[member + 1]):
                place = lexicon.places[material.columns[entry]]
                if place >= 0:
                    out.columns[size] = place
                    size += sums[place] == 0
                    sums[place] += material.values[entry] if counted else np.float32(1)
        total = 0.0
        for entry in range(first, size):
            place = out.columns[entry]
            out.values[entry] = sums[place] * lexicon.rarity[place]
            total += out.values[entry]
            sums[place] = 0
        for entry in range(first, size):
            out.values[entry] /= total
        out.starts[user + 1] = size
    return size
