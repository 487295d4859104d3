"""A sample's descriptions and posts: stock phrases around lists of words."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcm.dumps.sample.people import People, one_or_more
from tcm.dumps.sample.vocabulary import CUES, PHRASES, Vocabulary

_ENGLISH_DESCRIPTIONS_SHARE = 0.3


class Writer:
    """Throughout, a language is 0 for Chinese or 1 for English."""

    def __init__(self, people: People, vocabulary: Vocabulary) -> None:
        self.people, self.shape, self.random = people, people.shape, people.random
        self.by_frequency = vocabulary.by_frequency
        self.spellings = pa.array(vocabulary.chinese + vocabulary.english)
        leaning = self.random.random(people.size)
        self.description_language = (leaning < _ENGLISH_DESCRIPTIONS_SHARE).astype(np.int32)
        self.post_language = (leaning < self.shape.english_posts_share).astype(np.int32)

    def descriptions(self, users: np.ndarray) -> pa.Array:
        lengths = self.people.amounts.description_words[users]
        language, telling = self.description_language[users], self.shape.telling_description_words
        texts = self._phrases("descriptions", users, language, lengths, telling)
        return pc.if_else(lengths > 0, texts, "")

    def posts(self, authors: np.ndarray) -> pa.Array:
        """One post for each entry of `authors`."""
        shape, language = self.shape, self.post_language
        clause_counts = one_or_more(shape.clauses_a_post, len(authors), self.random)
        users = np.repeat(authors, clause_counts)
        lengths = one_or_more(shape.words_a_clause, len(users), self.random)
        clauses = self._phrases(
            "clauses", users, language[users], lengths, shape.telling_post_words
        )
        posts = pc.binary_join(
            lists(clause_counts, clauses), _pick(["，", ". "], language[authors])
        )
        return pc.binary_join_element_wise(posts, _pick(["。", "."], language[authors]), "")

    def _phrases(
        self,
        kind: str,
        users: np.ndarray,
        language: np.ndarray,
        lengths: np.ndarray,
        telling: float,
    ) -> pa.Array:
        phrases = np.repeat(np.arange(len(users)), lengths)
        words = self._words(users[phrases], telling) + language[phrases] * len(self.by_frequency)
        is_new = _is_first(phrases * len(self.spellings) + words)
        spelled = self.spellings.take(words[is_new])
        lengths = np.bincount(phrases[is_new], minlength=len(users))
        listed = pc.binary_join(lists(lengths, spelled), _pick(["、", ", "], language))
        before, after = zip(
            *(text.split("{}") for pair in PHRASES[kind] for text in pair), strict=True
        )
        chosen = 2 * self.random.integers(len(PHRASES[kind]), size=len(users)) + language
        return pc.binary_join_element_wise(_pick(before, chosen), listed, _pick(after, chosen), "")

    def _words(self, users: np.ndarray, telling: float) -> np.ndarray:
        """A word for each entry of `users`: a cue to their interests, or noise by Zipf's law."""
        span = np.log1p(len(self.by_frequency) / self.shape.zipf_offset)
        ranks = self.shape.zipf_offset * np.expm1(span * self.random.random(len(users)))
        words = self.by_frequency.take(ranks.astype(np.int32), mode="clip")
        cued = np.flatnonzero(self.random.random(len(users)) < telling)
        topics = self.people.some_topic(users[cued])
        words[cued] = CUES * topics + self.random.integers(CUES, size=len(cued))
        return words


def lists(lengths: np.ndarray, items: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.concatenate([[0], lengths.cumsum()]), items)


def _is_first(keys: np.ndarray) -> np.ndarray:
    """Whether each key differs from the few before it: people do not list a thing twice."""
    is_first = np.ones(len(keys), bool)
    for gap in range(1, 5):
        is_first[gap:] &= keys[gap:] != keys[:-gap]
    return is_first


def _pick(texts: Sequence[str], indices: np.ndarray) -> pa.Array:
    return pa.array(texts).take(indices)
