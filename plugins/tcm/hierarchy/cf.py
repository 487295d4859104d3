"""The slides' first baseline, CF: the commonest tags of the five most similar texts."""

from typing import NamedTuple

import numpy as np

from tcm.hierarchy.recommending import Scores
from tcm.rows import Rows

SIMILAR_TEXTS = 5


class CollaborativeFilter(NamedTuple):
    postings: Rows  # word: the documents that use it, with their unit-length TF-IDF
    rarity: np.ndarray  # each word's IDF
    tags: Rows  # document: its tags

    @classmethod
    def fit(cls, texts: Rows, words: int, tags: Rows) -> "CollaborativeFilter":
        users = np.bincount(texts.columns, minlength=words)
        rarity = np.log((1 + texts.height) / users.clip(min=1))
        weights = texts.values * rarity[texts.columns]
        weights /= np.sqrt(np.bincount(texts.owners, weights**2))[texts.owners]
        return cls(Rows.of(texts.lengths, texts.columns, weights).transposed(words), rarity, tags)

    def score(self, words: np.ndarray, counts: np.ndarray) -> Scores:
        """Each tag's share of the similar texts. Their similarity breaks ties."""
        found = self.postings.take(words)
        weights = found.values * np.repeat(counts * self.rarity[words], found.lengths)
        similarity = np.bincount(found.columns, weights)
        similar = np.flatnonzero(similarity)
        if len(similar) > SIMILAR_TEXTS:
            similar = similar[np.argpartition(-similarity[similar], SIMILAR_TEXTS)[:SIMILAR_TEXTS]]
        theirs = self.tags.take(similar)
        votes = 1 + similarity[similar] / similarity[similar].sum()
        tags, places = np.unique(theirs.columns, return_inverse=True)
        return tags, np.bincount(places, votes[theirs.owners]) / (SIMILAR_TEXTS + 1)
