"""What a judge is asked to tag: their own text, or a profile drawn from the crawl."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from tcm.corpus.corpus import Corpus
from tcm.release import Release
from tcm.rows import Rows

_ATTEMPTS = 20
_WORDS = 40  # of the description, and again of the posts
_ENOUGH_WORDS = 5
_TAGS = 2


@dataclass(frozen=True)
class Subject:
    text: str
    tags: list[str]  # those that count as entered already


def subjects(release: Release, text: str, random: Random) -> Iterator[Subject]:
    """Candidates, to try in turn until one has tags to judge."""
    if text.strip():
        yield Subject(text, [])
        return
    corpus = Corpus.of_release(release.folder)
    profiles = corpus.profiles
    has_text = profiles.description.lengths + profiles.messages.lengths >= _ENOUGH_WORDS
    # A method can look up the tags of a user that it learned from, so others come first.
    is_unseen = np.ones(profiles.size, bool)
    is_unseen[corpus.eligible] = False
    for group in (has_text & is_unseen, has_text, profiles.tags.lengths > 0):
        users = np.flatnonzero(group)
        if len(users) >= min(_ATTEMPTS, len(corpus.eligible)):
            for place in random.sample(range(len(users)), min(_ATTEMPTS, len(users))):
                yield _subject(corpus, int(users[place]))


def _subject(corpus: Corpus, user: int) -> Subject:
    profiles = corpus.profiles
    words = _commonest(profiles.description, user, _WORDS)
    words += _commonest(profiles.messages, user, _WORDS)
    return Subject(
        " ".join(corpus.words.take([*dict.fromkeys(words)])),
        corpus.tag_names.take(_commonest(profiles.tags, user, _TAGS)),
    )


def _commonest(rows: Rows, user: int, most: int) -> list[int]:
    items, counts = rows.row(user)
    return items[np.argsort(-counts, kind="stable")[:most]].tolist()
