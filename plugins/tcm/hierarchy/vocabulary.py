"""The tree's tags as text: looking one up, and finding those that a text mentions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tcm.corpus.split import Split
from tcm.dumps.text import words_of
from tcm.hierarchy.relations import falling


class Vocabulary(NamedTuple):
    """Each list is in the order of the tags' numbers."""

    folded: list[str]
    names: list[str]  # as shown
    words: list[list[str]]  # as a text that mentions the tag would be segmented

    @classmethod
    def of(cls, split: Split) -> "Vocabulary":
        folded = split.corpus.tags.take(split.tags)
        return cls(folded, split.corpus.tag_names.take(split.tags), [*map(words_of, folded)])


class Mentions:
    """N(t, text). Texts are bags of words, so a tag occurs as often as its least used word."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary.words
        self._starting_with = defaultdict(list)
        for tag, words in enumerate(vocabulary.words):
            if words:
                self._starting_with[words[0]].append(tag)

    def count(self, text: Mapping[str, float]) -> dict[int, float]:
        return {
            tag: times
            for word in text
            for tag in self._starting_with.get(word, ())
            if (times := min(text.get(part, 0) for part in self._words[tag]))
        }


class Spellings:
    """Finds the tags spelled most like a text, by the letters and pairs of letters they share."""

    def __init__(self, folded: Sequence[str]) -> None:
        self._having = defaultdict(list)
        self._sizes = np.zeros(len(folded))
        for tag, pieces in enumerate(map(_pieces, folded)):
            self._sizes[tag] = len(pieces)
            for piece in pieces:
                self._having[piece].append(tag)

    def nearest(self, folded: str, count: int) -> list[int]:
        pieces, shared = _pieces(folded), np.zeros(len(self._sizes))
        for piece in pieces & self._having.keys():
            shared[self._having[piece]] += 1
        dice = 2 * shared / (self._sizes + len(pieces))
        return [tag for tag in falling(dice)[:count].tolist() if dice[tag] > dice.max() / 2]


def _pieces(text: str) -> set[str]:
    return {*text, *map("".join, pairwise(f" {text} "))}
