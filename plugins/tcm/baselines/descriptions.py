"""Descriptions as word counts, for the baselines that model them."""

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.rows import Rows, positions


class Descriptions:
    """The words of a split's training users, numbered from 0, the commonest first."""

    def __init__(self, split: Split, most_words: int | None = None) -> None:
        texts = split.everyone.description.take(split.users)
        users_with_word = np.bincount(texts.columns)
        used = np.argsort(-users_with_word, kind="stable")[: np.count_nonzero(users_with_word)]
        used = used[:most_words]
        self.width = len(used)
        self._places = positions(used, split.corpus.words.size)
        self.training = texts.renumbered(self._places)

    def of(self, profiles: Profiles) -> Rows:
        return profiles.description.renumbered(self._places)
