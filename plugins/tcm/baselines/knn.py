"""kNN: the tags of the training users whose descriptions are nearest, by TF-IDF cosine."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from tcm.baselines.descriptions import Descriptions
from tcm.baselines.ranking import best_products
from tcm.baselines.tuning import Tuned, best_choice
from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method, Ranking
from tcm.rows import Rows

_NEIGHBOURS = (5, 15, 40, 100, 250)  # The paper's choice is 5.
_SHARPNESS = (1, 3)


class Index:
    """The training users' descriptions, by word."""

    def __init__(self, split: Split) -> None:
        self.split = split
        self.descriptions = words = Descriptions(split)
        users_with_word = np.bincount(words.training.columns)
        self.rarity = np.log((len(split.users) + 1) / users_with_word)
        self.postings = self._unit_vectors(words.training).transposed(words.width)

    def nearest(self, profiles: Profiles, count: int) -> Rows:
        """Each user's nearest training users, with their cosines."""
        vectors = self._unit_vectors(self.descriptions.of(profiles))
        users, threads = len(self.split.users), self.split.settings.thread_count
        nearest, cosines = best_products(vectors, self.postings, users, count, threads)
        found = nearest >= 0
        return Rows.of(found.sum(axis=1), nearest[found], cosines[found])

    def _unit_vectors(self, words: Rows) -> Rows:
        weights = words.values * self.rarity[words.columns]
        norms = np.sqrt(np.bincount(words.owners, weights**2))
        return Rows.of(words.lengths, words.columns, weights / norms[words.owners])


class Knn(NamedTuple):
    users: Index
    neighbours: int
    sharpness: float  # A neighbour's vote is its cosine to this power.

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        split, nearest = self.users.split, self.users.nearest(profiles, self.neighbours)
        votes = nearest._replace(values=nearest.values**self.sharpness)
        labels = Rows.of(split.labels.lengths, split.labels.columns)
        return best_products(votes, labels, len(split.tags), top, split.settings.thread_count)


def fit(split: Split) -> Tuned:
    choice = best_choice(split, _candidates)
    return Tuned(Knn(Index(split), **choice), choice)


def _candidates(split: Split) -> Iterator[Tuned]:
    index = Index(split)
    for neighbours, sharpness in product(_NEIGHBOURS, _SHARPNESS):
        choice = {"neighbours": neighbours, "sharpness": sharpness}
        yield Tuned(Knn(index, **choice), choice)


KNN = Method("knn", fit, needs=("UD",))
