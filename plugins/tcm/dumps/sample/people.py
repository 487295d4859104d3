"""A sample's users: their hidden interests, and the tags and follows that come of them."""

from typing import NamedTuple

import numpy as np

from tcm.dumps.sample.shape import Shape
from tcm.dumps.sample.vocabulary import Vocabulary

_INTERESTS = 3
_WHIMS = 3  # tags that a user may choose for no reason but their popularity
# The odds of choosing an interest, its parent, its grandparent and a whim as a tag.
_TAG_ODDS = np.repeat([6.0, 2.2, 1.0, 0.8], [_INTERESTS, _INTERESTS, _INTERESTS, _WHIMS])


class Amounts(NamedTuple):
    """How much of each part of a profile each user has."""

    tags: np.ndarray
    description_words: np.ndarray
    posts: np.ndarray
    follows: np.ndarray


class People:
    def __init__(
        self, size: int, shape: Shape, vocabulary: Vocabulary, random: np.random.Generator
    ) -> None:
        self.size, self.shape, self.random = size, shape, random
        self.parents = vocabulary.parents
        appeal = (np.arange(len(self.parents)) + 100.0) ** -0.4
        self.interests = random.choice(len(appeal), (size, _INTERESTS), p=appeal / appeal.sum())

        is_complete = random.random(size) < shape.complete_share
        self.amounts = _amounts(is_complete, shape, random)

        # Those known for one interest lie side by side, so a draw by fame is one search.
        fame = (random.permutation(size) + 10.0) ** -0.7 * np.where(is_complete, 6, 1)
        self._by_interest = np.argsort(self.interests[:, 0], kind="stable")
        self._fame_below = np.concatenate([[0], fame[self._by_interest].cumsum()])
        known_for = self.interests[self._by_interest, 0]
        self._fame_bounds = self._fame_below[np.searchsorted(known_for, np.arange(len(appeal) + 1))]

    def some_topic(self, users: np.ndarray) -> np.ndarray:
        """One of each user's interests or, now and then, its parent."""
        topics = self.interests[users, self.random.integers(_INTERESTS, size=len(users))]
        return np.where(self.random.random(len(users)) < 0.25, self.parents[topics], topics)

    def tags(self, users: np.ndarray) -> np.ndarray:
        """A row for each user: distinct tags, padded with -1."""
        random, parents, interests = self.random, self.parents, self.interests[users]
        whims = parents[self.interests[random.integers(self.size, size=(len(users), _WHIMS)), 0]]
        options = np.hstack([interests, parents[interests], parents[parents[interests]], whims])
        order = np.argsort(random.exponential(size=options.shape) / _TAG_ODDS)
        options = np.take_along_axis(options, order, axis=1)
        is_new = ~np.tril(options[:, :, None] == options[:, None, :], -1).any(axis=2)
        is_chosen = is_new & (is_new.cumsum(axis=1) <= self.amounts.tags[users, None])
        return np.where(is_chosen, options, -1)

    def follows(self, users: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Followers and followees. People follow the famous, above all in their own interests.

        So whom a user follows tells of all that user's interests, and who follows them of one.
        """
        followers = np.repeat(users, self.amounts.follows[users])
        topics = self.some_topic(followers)
        is_telling = self.random.random(len(followers)) < self.shape.telling_follows
        low = np.where(is_telling, self._fame_bounds[topics], 0)
        high = np.where(is_telling, self._fame_bounds[topics + 1], self._fame_below[-1])
        places = np.searchsorted(self._fame_below[1:-1], self.random.uniform(low, high), "right")
        edges = np.unique(followers * self.size + self._by_interest[places], sorted=True)
        followers, followees = np.divmod(edges, self.size)
        return followers[followers != followees], followees[followers != followees]


def one_or_more(mean: float, size: int, random: np.random.Generator) -> np.ndarray:
    return 1 + random.poisson(mean - 1, size)


def _amounts(is_complete: np.ndarray, shape: Shape, random: np.random.Generator) -> Amounts:
    size = len(is_complete)

    def skewed(mean: float, spread: float) -> np.ndarray:
        drawn = random.lognormal(np.log(mean - 0.5) - spread**2 / 2, spread, size)
        return np.ceil(drawn).astype(np.int64)

    words = one_or_more(shape.words_a_description, size, random)
    full = [
        3 + random.poisson(1.52, size),
        words,
        skewed(shape.posts, 0.6),
        skewed(shape.follows, 1.1),
    ]
    thin = [one_or_more(4.4, size, random), words, skewed(1.5, 0.5), skewed(4, 0.8)]
    has_part = random.random((4, size)) < np.array([[0.88], [0.8], [0.35], [0.5]])
    has_part[2] &= ~has_part.all(axis=0)  # A thin profile must lack something.
    return Amounts(*np.where(is_complete, full, has_part * thin))
