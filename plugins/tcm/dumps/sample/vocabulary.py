"""A sample's tags, their planted tree, and the words that tell of each."""

import csv
import tomllib
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rjieba

from tcm.dumps.sample.shape import Shape

CUES = 3  # planted words for each tag, in each language
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_SUFFIXES = "人者家性化学机器品会场馆院室站店厂队员师式法力感率量度期区县市镇村山河湖路子儿花草鱼"


class Vocabulary(NamedTuple):
    """Word `w` is `chinese[w]` or `english[w]`. Tag `t` has the words from `CUES * t` on."""

    tags: list[str]
    parents: np.ndarray  # a top-level tag is its own parent
    chinese: list[str]
    english: list[str]
    by_frequency: np.ndarray  # every word, in the order of its use as noise

    @property
    def tree(self) -> dict[str, str | None]:
        """Each tag's parent."""
        pairs = zip(self.tags, (self.tags[parent] for parent in self.parents), strict=True)
        return {tag: None if parent == tag else parent for tag, parent in pairs}

    @property
    def correspondences(self) -> dict[str, list[str]]:
        """The words planted for each tag."""
        starts = range(0, CUES * len(self.tags), CUES)
        return {
            tag: self.chinese[start : start + CUES] + self.english[start : start + CUES]
            for tag, start in zip(self.tags, starts, strict=True)
        }


def make_vocabulary(shape: Shape) -> Vocabulary:
    """The same for every seed, so that samples of one size can be merged as dumps of one site."""
    random = np.random.default_rng(0)
    with Path(__file__).with_name("topics.csv").open(encoding="utf-8") as file:
        topics = list(csv.DictReader(file))
    tags = [topic["tag"] for topic in topics]
    parents = [tags.index(topic["parent"] or topic["tag"]) for topic in topics]
    chinese = [word for topic in topics for word in topic["chinese"].split()]
    english = [word for topic in topics for word in topic["english"].split()]
    everyday_chinese, everyday_english = zip(*PHRASES["everyday"], strict=True)

    invented = round(shape.invented_tags)
    if wanted := CUES * invented + round(shape.filler_words):
        unused = sorted(_dictionary_words() - {*tags, *chinese, *everyday_chinese})
        further = random.permutation(unused)[:wanted].tolist()
        chinese += further
        english += map("".join, islice(product(_SYLLABLES, repeat=3), len(further)))
        # A tenth go under readable tags, and the rest under those or under that tenth.
        readable, branches = len(tags), invented // 10
        parents += random.integers(readable, size=branches).tolist()
        parents += random.integers(readable + branches, size=invented - branches).tolist()
        tags += further[: CUES * invented : CUES]

    everyday = len(chinese) + np.arange(len(everyday_chinese))
    return Vocabulary(
        tags,
        np.array(parents),
        [*chinese, *everyday_chinese],
        [*english, *everyday_english],
        np.concatenate([everyday, random.permutation(len(chinese))]),
    )


def _dictionary_words() -> set[str]:
    """Words that the segmenter keeps whole. It cannot list them, so it is asked of each guess."""
    codes = product(range(0xB0, 0xD8), range(0xA1, 0xFF))  # GB 2312's common characters
    characters = "".join(bytes(code).decode("gb2312", "ignore") for code in codes)

    def known(stems: str | set[str], endings: str) -> set[str]:
        return set(filter(rjieba.has_word, map("".join, product(stems, endings))))

    pairs = known(characters, characters)
    return pairs | known(pairs, _SUFFIXES)
