"""The tree's tags as text: looking one up, and finding those that a text mentions."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tcm.corpus.split import Split
from tcm.dumps.text import words_of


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
            # `c++` is not mentioned by every `c`.
            if words and vocabulary.folded[tag].endswith(words[-1]):
                self._starting_with[words[0]].append(tag)

    def count(self, text: Mapping[str, float]) -> dict[int, float]:
        return {
            tag: times
            for word in text
            for tag in self._starting_with.get(word, ())
            if (times := min(text.get(part, 0) for part in self._words[tag]))
        }
