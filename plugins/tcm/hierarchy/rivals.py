"""The recommenders that ignore the tree and the entered tags, to compare it with."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.split import Split
from tcm.hierarchy.cf import CollaborativeFilter
from tcm.hierarchy.pmm import PoissonMixture
from tcm.hierarchy.recommending import NO_SCORES, Scores
from tcm.hierarchy.relations import falling
from tcm.rows import Rows

RIVALS = ("cf", "pmm", "popular")
_MOST_DOCUMENTS = 30_000
_MOST_POPULAR = 1_000


class Rivals(NamedTuple):
    cf: CollaborativeFilter
    pmm: PoissonMixture
    popular: Rows  # one row: the commonest tags, and the share of the documents that have each

    @classmethod
    def fit(cls, split: Split) -> "Rivals":
        seed, words = split.settings.seed, split.corpus.words.size
        sample = np.random.default_rng(seed).permutation(len(split.users))[:_MOST_DOCUMENTS]
        texts, tags = texts_of(split, split.users[sample]), split.labels.take(sample)
        commonest = falling(split.tag_counts)[:_MOST_POPULAR]
        shares = split.tag_counts[commonest] / len(split.users)
        return cls(
            cf=CollaborativeFilter.fit(texts, words, tags),
            pmm=PoissonMixture.fit(texts, words, tags, seed),
            popular=Rows.of([len(commonest)], commonest, shares),
        )

    def score(self, rival: str, words: np.ndarray, counts: np.ndarray) -> Scores:
        if rival == "popular":
            return self.popular.row(0)
        return getattr(self, rival).score(words, counts) if len(words) else NO_SCORES


def text_part(split: Split) -> str:
    """The part of a profile that free text stands for: the description, if users have one."""
    has_description, has_messages = (
        np.count_nonzero(getattr(split.everyone, part).lengths[split.users])
        for part in ("description", "messages")
    )
    return "messages" if has_messages > 2 * has_description else "description"


def texts_of(split: Split, users: np.ndarray) -> Rows:
    """Each user's text as one piece. A message counts each of its words once."""
    part = text_part(split)
    texts = getattr(split.everyone, part).take(users)
    return texts if part == "description" else Rows.of(texts.lengths, texts.columns)
