"""NetSTM as the paper alters it: PLSA on descriptions, with tags as the topics.

After each EM step, a user's mix moves toward the mean of their neighbours' by the factor lambda.
A neighbour's mix is even over their tags, and a training user's is confined to their own.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tcm.baselines.descriptions import Descriptions
from tcm.baselines.ranking import best_scores
from tcm.baselines.tuning import Tuned, best_choice
from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method, Ranking
from tcm.kernels import kernel, lean_kernel
from tcm.parallel import chunks
from tcm.rows import Rows

_PAPER_SMOOTHING = 0.15
_SMOOTHINGS = (0.05, _PAPER_SMOOTHING, 0.3, 0.5, 0.75)
_FITTING_STEPS = (1, 2, 4)
_TRAINING_STEPS = 8
_CHUNK_USERS = 4096
_TINY = 1e-30


class TagTopics:
    """Pr(w|t), learned from a split's training users."""

    def __init__(self, split: Split) -> None:
        self.split = split
        self.descriptions = Descriptions(split)
        self.popularity = split.tag_counts / split.tag_counts.sum()
        tags = split.everyone.tags.renumbered(split.tag_places)
        self._everyones_mix = _even(tags).to_scipy(len(split.tags))
        self.of_words = self._learn()

    def neighbours_mix(self, follows: Rows) -> csr_array:
        """The mean mix of each user's tagged neighbours; empty for a user with none."""
        mixes = self._everyones_mix
        is_tagged = mixes.indptr[follows.columns + 1] > mixes.indptr[follows.columns]
        return _even(follows.where(is_tagged)).to_scipy(mixes.shape[0]) @ mixes

    def _learn(self) -> Rows:
        words, mixes = self.descriptions.training, _even(self.split.labels)
        pairs = words.to_scipy(self.descriptions.width).T @ mixes.to_scipy(len(self.split.tags))
        of_words = Rows.from_scipy(pairs.tocsr().sorted_indices())
        toward = _shares(self._neighbours_mix_at_labels(), mixes.owners)
        for _ in range(_TRAINING_STEPS):
            by_pair, by_label = _expected_counts(words, of_words, mixes)
            of_words.values[:] = _shares(by_pair, of_words.columns)
            own = _shares(by_label, mixes.owners)
            mixes.values[:] = (1 - _PAPER_SMOOTHING) * own + _PAPER_SMOOTHING * toward
        return of_words

    def _neighbours_mix_at_labels(self) -> np.ndarray:
        split, parts = self.split, []
        for span in chunks(len(split.users), _CHUNK_USERS):
            mixes = self.neighbours_mix(split.everyone.follows.take(split.users[span]))
            labels = split.labels.take(np.arange(span.start, span.stop))
            parts.append(mixes[labels.owners, labels.columns])
        return np.concatenate(parts)


class NetStm(NamedTuple):
    topics: TagTopics
    smoothing: float
    steps: int

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        topics, everyones_words = self.topics, self.topics.descriptions.of(profiles)

        def mixes(users: np.ndarray) -> np.ndarray:
            words = everyones_words.take(users)
            toward = self.smoothing * topics.neighbours_mix(profiles.follows.take(users)).toarray()
            own = np.tile(topics.popularity.astype(np.float32), (len(users), 1))
            for _ in range(self.steps):
                mix, own = (1 - self.smoothing) * own + toward, np.zeros_like(own)
                _fitting_step(words, topics.of_words, mix, own)
            return (1 - self.smoothing) * own + toward

        return best_scores(mixes, profiles.size, top, topics.split.settings.thread_count)


def fit(split: Split) -> Tuned:
    choice = best_choice(split, _candidates)
    return Tuned(NetStm(TagTopics(split), **choice), choice)


def _candidates(split: Split) -> Iterator[Tuned]:
    topics = TagTopics(split)
    for smoothing, steps in product(_SMOOTHINGS, _FITTING_STEPS):
        yield Tuned(NetStm(topics, smoothing, steps), {"smoothing": smoothing, "steps": steps})


def _even(rows: Rows) -> Rows:
    return Rows.of(rows.lengths, rows.columns, 1 / rows.lengths[rows.owners])


def _shares(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each value over the sum of its group; 0 where that is 0."""
    return values / (np.bincount(groups, values)[groups] + _TINY)


@kernel
def _expected_counts(words: Rows, of_words: Rows, mixes: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Share training users' words among their tags: the sums by (word, tag) and by (user, tag)."""
    by_pair, by_label = np.zeros(len(of_words.values)), np.zeros(len(mixes.values))
    pair_of = np.empty(len(mixes.values), np.int64)
    for user in range(len(words.starts) - 1):
        labels = range(mixes.starts[user], mixes.starts[user + 1])
        for entry in range(words.starts[user], words.starts[user + 1]):
            first, last = of_words.starts[words.columns[entry] :][:2]
            likelihood = _TINY
            for label in labels:
                pair = first + np.searchsorted(of_words.columns[first:last], mixes.columns[label])
                likelihood += mixes.values[label] * of_words.values[pair]
                pair_of[label] = pair
            for label in labels:
                joint = mixes.values[label] * of_words.values[pair_of[label]]
                by_pair[pair_of[label]] += words.values[entry] * joint / likelihood
                by_label[label] += words.values[entry] * joint / likelihood
    return by_pair, by_label


@lean_kernel
def _fitting_step(words: Rows, of_words: Rows, mixes: np.ndarray, out: np.ndarray) -> None:
    """Share each user's words among the tags, in proportion to Pr(t|u) Pr(w|t)."""
    for user in range(len(mixes)):
        first, last = words.starts[user], words.starts[user + 1]
        mix, length = mixes[user], words.values[first:last].sum()
        for entry in range(first, last):
            word = words.columns[entry]
            pairs = range(of_words.starts[word], of_words.starts[word + 1])
            likelihood = _TINY
            for pair in pairs:
                likelihood += mix[of_words.columns[pair]] * of_words.values[pair]
            scale = words.values[entry] / length / likelihood
            for pair in pairs:
                tag = of_words.columns[pair]
                out[user, tag] += scale * mix[tag] * of_words.values[pair]


NETSTM = Method("netstm", fit, needs=("UD", "NT"))
