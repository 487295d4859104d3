"""The whole crawl as arrays. Users, words and tags are numbered in sorted order."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tcm import storage
from tcm.corpus.texts import Texts
from tcm.rows import Rows

IN_RELEASE = Path("model", "corpus")


class Profiles(NamedTuple):
    """All that is known of some users, a row each. Columns are the corpus's numbers."""

    description: Rows  # word: times used
    messages: Rows  # word: messages that hold it
    tags: Rows  # tag: its `count`
    follows: Rows  # user: 1
    followers: Rows  # user: 1

    @property
    def size(self) -> int:
        return self.tags.height

    def take(self, users: np.ndarray) -> "Profiles":
        return Profiles(*(part.take(users) for part in self))

    def span(self, users: slice) -> "Profiles":
        return Profiles(*(part.span(users) for part in self))

    def only(self, *parts: str) -> "Profiles":
        """The same users, with every other part emptied."""
        nothing = Rows.empty(self.size)
        return self._replace(**{name: nothing for name in self._fields if name not in parts})


class Corpus(NamedTuple):
    user_ids: Texts
    words: Texts  # those that an eligible user wrote
    tags: Texts  # folded; all of them, kept or not
    tag_names: Texts  # each tag's commonest spelling
    profiles: Profiles
    eligible: np.ndarray  # int32: the users with a complete profile and enough tags

    @classmethod
    def of_release(cls, release: Path) -> "Corpus":
        return storage.load(release / IN_RELEASE, cls)
