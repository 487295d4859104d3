"""MF-IUF, UF-IUF and NF-IUF (section 4 of the paper).

Each is a count, over a per-user total, times log(|U| / |U_w|). Scaling a user's weights to sum
to 1 cancels the total, so one kernel serves every source.
"""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import Source
from tcm.inlined.prefetching import prefetch_rows
from tcm.inlined.sums import total_length
from tcm.kernels import lean_kernel
from tcm.packed import Packed
from tcm.parallel import chunks, streamed
from tcm.rows import Rows, positions

_CHUNK_USERS = 1024
_MOST_CORRESPONDENCES = 5_000_000  # of one source; more would leave a packed weight too few bits


class Lexicon(NamedTuple):
    """A source's correspondences, the commonest first so that they share cache lines."""

    items: np.ndarray  # int32: each correspondence's word or tag in the corpus
    places: np.ndarray  # int32: the reverse, with -1 for those that carry no weight
    rarity: np.ndarray  # float32: each correspondence's IUF

    @classmethod
    def from_counts(cls, users_with_item: np.ndarray, users: int) -> "Lexicon":
        items = np.flatnonzero((users_with_item > 0) & (users_with_item < users))
        commonest = np.argsort(-users_with_item[items], kind="stable")[:_MOST_CORRESPONDENCES]
        items = items[commonest].astype(np.int32)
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


class Weights(NamedTuple):
    """One source of the corpus's eligible users."""

    lexicon: Lexicon
    rows: Packed

    @classmethod
    def of(
        cls, source: Source, lexicon: Lexicon, users: np.ndarray, everyone: Profiles, threads: int
    ) -> "Weights":
        material, spans = getattr(everyone, source.material), chunks(len(users), _CHUNK_USERS)

        def members(span: slice) -> Rows:
            chosen = users[span]
            return getattr(everyone, source.via).take(chosen) if source.via else _alone(chosen)

        room = sum(streamed(lambda span: _room(members(span), material, lexicon), spans, threads))
        parts = streamed(
            lambda span: _weighed(source, lexicon, members(span), material), spans, threads
        )
        return cls(lexicon, Packed.of(parts, lexicon.size, room))


def weigh(source: Source, lexicon: Lexicon, profiles: Profiles, everyone: Profiles) -> Rows:
    """The weights of `profiles`, whose neighbours are rows of `everyone`."""
    material = getattr(everyone if source.via else profiles, source.material)
    members = getattr(profiles, source.via) if source.via else _alone(np.arange(profiles.size))
    return _weighed(source, lexicon, members, material)


def _alone(users: np.ndarray) -> Rows:
    return Rows.of(np.ones(len(users), np.int64), users)


def _room(members: Rows, material: Rows, lexicon: Lexicon) -> int:
    """No fewer than the weights that there will be."""
    return min(_entries(material, members.columns), members.height * lexicon.size)


def _weighed(source: Source, lexicon: Lexicon, members: Rows, material: Rows) -> Rows:
    """For each row of `members`, the weights of the rows of `material` that it lists."""
    # A neighbour, or a tag, counts once however often it repeats.
    counted = source.via is None and source.material != "tags"
    room = _room(members, material, lexicon) + 1
    out = Rows(np.zeros_like(members.starts), np.empty(room, np.int32), np.empty(room, np.float32))
    size = _weigh(members, material, counted, lexicon, np.zeros(lexicon.size, np.float32), out)
    return Rows(out.starts, out.columns[:size], out.values[:size])


_entries = lean_kernel(total_length)


@lean_kernel
def _weigh(
    members: Rows, material: Rows, counted: bool, lexicon: Lexicon, sums: np.ndarray, out: Rows
) -> int:
    size = 0
    for user in range(len(members.starts) - 1):
        first = size
        for index in range(members.starts[user], members.starts[user + 1]):
            prefetch_rows(material, members.columns, index)
            member = members.columns[index]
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
