"""The corpus with some users' tags hidden. All training goes through one, so nothing can leak."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.sources import SOURCES, Source
from tcm.corpus.weighting import Lexicon, Weights
from tcm.parallel import chunks
from tcm.rows import Rows, positions
from tcm.settings import Settings

_GLANCE = 4096  # users; the first so many nearly always show that a source is there


class Split:
    """What may be learned once `hidden` users lose their tags.

    The tag threshold is applied again, and the tags it keeps are numbered from 0.
    `text_weights` do not depend on tags, so splits of one corpus share that dict.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        hidden: np.ndarray | None = None,
        text_weights: dict[str, Weights] | None = None,
    ) -> None:
        self.corpus = corpus
        self.settings = settings
        self.hidden = np.empty(0, np.int32) if hidden is None else hidden
        self._text_weights = {} if text_weights is None else text_weights
        self._tag_weights: dict[str, Weights] = {}

        tags = corpus.profiles.tags
        shown = tags.only(positions(self.hidden, tags.height) < 0)
        self.everyone: Profiles = corpus.profiles._replace(tags=shown)

        candidates = shown.take(corpus.eligible)
        is_common = shown.column_counts(corpus.tags.size) > settings.tag_count_over
        is_kept = is_common & (candidates.column_counts(corpus.tags.size) > 0)
        self.tags = np.flatnonzero(is_kept).astype(np.int32)  # the corpus's number of each
        self.tag_places = positions(self.tags, corpus.tags.size)

        labels = candidates.renumbered(self.tag_places)
        self.rows = np.flatnonzero(labels.lengths).astype(np.int32)  # training users, in `Weights`
        self.users = corpus.eligible[self.rows]  # the same users, in the corpus
        self.labels = labels.take(self.rows)

    def without(self, users: np.ndarray) -> "Split":
        return Split(self.corpus, self.settings, np.union1d(self.hidden, users), self._text_weights)

    def profiles(self, users: np.ndarray) -> Profiles:
        return self.everyone.take(users)

    def answers(self, users: np.ndarray) -> Rows:
        """The true tags of `users`, among the kept ones. For scoring only."""
        return self.corpus.profiles.tags.take(users).renumbered(self.tag_places)

    def reveal(
        self, profiles: Profiles, answers: Rows, is_known: np.ndarray
    ) -> tuple[Profiles, Rows]:
        """The profiles with the masked answers as their own tags, and the answers that remain."""
        known = answers.where(is_known).renumbered(self.tags)
        return profiles._replace(tags=known), answers.where(~is_known)

    @cached_property
    def tag_counts(self) -> np.ndarray:
        """How many training users have each kept tag."""
        return self.labels.column_counts(len(self.tags))

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        """The sources that hold something for a training user."""
        return tuple(source for source in SOURCES if self._has(source))

    def weights(self, source: Source, remember: bool = True) -> Weights:
        known = self.known_weights(source)
        if source.name in known:
            return known[source.name]
        users, threads = self.corpus.eligible, self.settings.thread_count
        weights = Weights.of(source, self._lexicon(source), users, self.everyone, threads)
        if remember or source.material != "tags":
            known[source.name] = weights
        return weights

    def known_weights(self, source: Source) -> dict[str, Weights]:
        """Where the weights of this kind of source are remembered."""
        return self._tag_weights if source.material == "tags" else self._text_weights

    def _lexicon(self, source: Source) -> Lexicon:
        corpus = self.corpus
        if source.material == "tags":
            counts = np.zeros(corpus.tags.size, np.int64)
            counts[self.tags] = self.tag_counts
            return Lexicon.from_counts(counts, len(self.users))
        texts, users = getattr(corpus.profiles, source.material), corpus.eligible
        return Lexicon.from_counts(texts.column_counts(corpus.words.size, users), len(users))

    def _has(self, source: Source) -> bool:
        has_material = getattr(self.everyone, source.material).lengths > 0
        if source.via is None:
            return bool(has_material[self.users].any())
        neighbors, spans = getattr(self.everyone, source.via), chunks(len(self.users), _GLANCE)
        return any(has_material[neighbors.take(self.users[span]).columns].any() for span in spans)


def deal(users: np.ndarray, parts: int, seed: int) -> list[np.ndarray]:
    """`users` shuffled into parts of nearly equal size, each sorted."""
    shuffled = np.random.default_rng([seed, parts]).permutation(users)
    return [np.sort(part) for part in np.array_split(shuffled, parts)]


def fold(whole: Split, index: int) -> tuple[Split, np.ndarray]:
    """One fold of the evaluation: what to train on, and the users to test on."""
    tested = deal(whole.corpus.eligible, whole.settings.folds, whole.settings.seed)[index]
    return whole.without(tested), tested


def folds(whole: Split) -> Iterator[tuple[Split, np.ndarray]]:
    return (fold(whole, index) for index in range(whole.settings.folds))
