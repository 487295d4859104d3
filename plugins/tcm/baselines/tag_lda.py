"""Tag-LDA: a user's description words and tags come from one mix of topics.

Each topic has a distribution over words and another over tags, learned by collapsed Gibbs
sampling. A new user's mix is fitted to their words, and Pr(t|u) = sum over z of Pr(t|z) Pr(z|u).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tcm.baselines.descriptions import Descriptions
from tcm.baselines.ranking import best_scores
from tcm.baselines.tuning import Tuned, best_choice
from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method, Ranking
from tcm.kernels import kernel
from tcm.parallel import in_threads
from tcm.rows import Rows

_TOPICS = (20, 60, 200, 1000)  # The paper's choice is 200.
_PRIORS = (0.5, 4.0, 32.0)  # of a new user's mix, summed over the topics
_TRAINING_PRIOR = 5.0
_BETA = 0.02
_SWEEPS, _AVERAGED_SWEEPS = 60, 10
_FITTING_STEPS = 10
_MOST_WORDS = 50_000  # The counts are a dense table of words by topics.
_BLOCK = 16


class Topics(NamedTuple):
    descriptions: Descriptions
    of_words: np.ndarray  # Pr(w|z), words x topics
    of_tags: np.ndarray  # Pr(t|z), topics x tags


class _Chain(NamedTuple):
    """A token is one use of an item: a word, or a tag numbered after the words."""

    starts: np.ndarray  # each user's first token
    items: np.ndarray
    topics: np.ndarray
    counts: np.ndarray  # items x topics
    totals: np.ndarray  # words, then tags x topics; smoothing included
    first_tag: int


class TagLda(NamedTuple):
    topics: Topics
    prior: float
    threads: int

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        descriptions, of_words, of_tags = self.topics
        words = descriptions.of(profiles)

        def scores(users: np.ndarray) -> np.ndarray:
            return _tag_scores(words.take(users), of_words, of_tags, self.prior)

        return best_scores(scores, profiles.size, top, self.threads)


def fit(split: Split) -> Tuned:
    choice = best_choice(split, _candidates)
    topics = learn_topics(split, choice["topics"])
    return Tuned(TagLda(topics, choice["prior"], split.settings.thread_count), choice)


def _candidates(split: Split) -> Iterator[Tuned]:
    threads = split.settings.thread_count
    for topics in in_threads(lambda count: learn_topics(split, count), _TOPICS, threads):
        for prior in _PRIORS:
            choice = {"topics": len(topics.of_tags), "prior": prior}
            yield Tuned(TagLda(topics, prior, threads), choice)


def learn_topics(split: Split, count: int) -> Topics:
    random = np.random.default_rng([split.settings.seed, count])
    descriptions = Descriptions(split, _MOST_WORDS)
    chain = _first_chain(descriptions, split, count, random)
    summed = np.zeros_like(chain.counts)
    for sweep in range(_SWEEPS):
        _sweep(chain, random.random(len(chain.items), np.float32))
        if sweep >= _SWEEPS - _AVERAGED_SWEEPS:
            summed += chain.counts
    words, tags = np.split(summed / _AVERAGED_SWEEPS + _BETA, [descriptions.width])
    return Topics(descriptions, words / words.sum(axis=0), (tags / tags.sum(axis=0)).T.copy())


def _first_chain(
    descriptions: Descriptions, split: Split, count: int, random: np.random.Generator
) -> _Chain:
    words, tags, first_tag = descriptions.training, split.labels, descriptions.width
    uses = words.values.astype(np.int64)
    owners = np.concatenate([words.owners.repeat(uses), tags.owners])
    items = np.concatenate([words.columns.repeat(uses), first_tag + tags.columns])
    tokens = Rows.of(np.bincount(owners), items[np.argsort(owners, kind="stable")])
    topics = random.integers(count, size=len(items))
    counts = np.zeros((first_tag + len(split.tags), count), np.float32)
    np.add.at(counts, (tokens.columns, topics), 1)
    totals = np.array([p.sum(axis=0) + len(p) * _BETA for p in np.split(counts, [first_tag])])
    return _Chain(tokens.starts, tokens.columns, topics, counts, totals, first_tag)


@kernel
def _sweep(chain: _Chain, uniforms: np.ndarray) -> None:
    """Draw each token's topic z by (n_uz + alpha) (n_zi + beta) / (n_z + V beta)."""
    count = chain.counts.shape[1]
    mix, odds = np.empty(count, np.float32), np.empty(count, np.float32)
    for user in range(len(chain.starts) - 1):
        tokens = range(chain.starts[user], chain.starts[user + 1])
        mix[:] = _TRAINING_PRIOR / count
        for token in tokens:
            mix[chain.topics[token]] += 1
        for token in tokens:
            item, topic = chain.items[token], chain.topics[token]
            counts, totals = chain.counts[item], chain.totals[int(item >= chain.first_tag)]
            mix[topic] -= 1
            counts[topic] -= 1
            totals[topic] -= 1
            total = np.float32(0)
            for other in range(count):
                odds[other] = mix[other] * (counts[other] + np.float32(_BETA)) / totals[other]
                total += odds[other]
            chain.topics[token] = topic = _locate(odds, uniforms[token] * total)
            mix[topic] += 1
            counts[topic] += 1
            totals[topic] += 1


@kernel
def _locate(odds: np.ndarray, point: np.float32) -> int:
    """Where the running sum passes `point`. Whole blocks are skipped first, as they vectorise."""
    place = 0
    while place + _BLOCK < len(odds):
        block = np.float32(0)
        for offset in range(_BLOCK):
            block += odds[np.uint64(place + offset)]
        if block > point:
            break
        point, place = point - block, place + _BLOCK
    while place + 1 < len(odds) and odds[place] <= point:
        point, place = point - odds[place], place + 1
    return place


@kernel
def _tag_scores(words: Rows, of_words: np.ndarray, of_tags: np.ndarray, prior: float) -> np.ndarray:
    """Fit each user's mix by EM, and give Pr(t|u). A user with no known word gets zeros."""
    count = len(of_tags)
    scores = np.zeros((len(words.starts) - 1, of_tags.shape[1]), np.float32)
    mix, pull = np.empty(count, np.float32), np.empty(count, np.float32)
    for user in range(len(scores)):
        entries = range(words.starts[user], words.starts[user + 1])
        if len(entries) == 0:
            continue
        mix[:] = 1
        for _ in range(_FITTING_STEPS):
            pull[:] = 0
            for entry in entries:
                word, likelihood = of_words[words.columns[entry]], np.float32(0)
                for topic in range(count):
                    likelihood += mix[topic] * word[topic]
                _add(pull, words.values[entry] / likelihood, word)
            for topic in range(count):
                mix[topic] = mix[topic] * pull[topic] + prior / count
        total = mix.sum()
        for topic in range(count):
            _add(scores[user], mix[topic] / total, of_tags[topic])
    return scores


@kernel
def _add(target: np.ndarray, scale: np.float32, vector: np.ndarray) -> None:
    for index in range(len(target)):
        target[index] += scale * vector[index]


TAG_LDA = Method("tag-lda", fit, needs=("UD",))
