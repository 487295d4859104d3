"""From what a caller says of someone to a profile, as ingestion would have made it."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.texts import Texts
from tcm.dumps.text import fold_tag, joined_words
from tcm.errors import NotFoundError
from tcm.records import Query
from tcm.rows import Rows


class Encoded(NamedTuple):
    parts: tuple[Counter[int], ...]  # one for each part of `Profiles`
    unknown_ids: list[str]


def user_number(corpus: Corpus, user_id: str) -> int:
    number = corpus.user_ids.find([str(user_id).strip()])[0]
    if number < 0:
        raise NotFoundError(f"There is no user {user_id!r} in this release.")
    return int(number)


def encode(corpus: Corpus, query: Query) -> Encoded:
    description, *messages = joined_words([query.description, *dict.fromkeys(query.messages)])
    message_words = chain.from_iterable(set(message.split()) for message in messages)
    ids = [str(user).strip() for user in (*query.follows, *query.followers)]
    numbers = corpus.user_ids.find(ids).tolist()
    user = -1 if query.user is None else user_number(corpus, query.user)
    follows, followers = numbers[: len(query.follows)], numbers[len(query.follows) :]
    parts = (
        _known(corpus.words, description.split()),
        _known(corpus.words, list(message_words)),
        _known(corpus.tags, [fold_tag(tag) for tag in query.tags]),
        Counter(set(follows) - {-1, user}),
        Counter(set(followers) - {-1, user}),
    )
    if user >= 0:
        for part, crawled in zip(parts, corpus.profiles, strict=True):
            columns, values = crawled.row(user)
            part.update(dict(zip(columns.tolist(), values.tolist(), strict=True)))
    unknown = (user for user, number in zip(ids, numbers, strict=True) if number < 0)
    return Encoded(parts, list(dict.fromkeys(unknown)))


def as_profiles(encoded: Sequence[Encoded]) -> Profiles:
    return Profiles(*map(_as_rows, zip(*(user.parts for user in encoded), strict=True)))


def _known(vocabulary: Texts, items: list[str]) -> Counter[int]:
    counts = Counter(vocabulary.find(items).tolist() if items else ())
    del counts[-1]
    return counts


def _as_rows(counts: Sequence[Counter[int]]) -> Rows:
    entries = np.array([entry for row in counts for entry in sorted(row.items())]).reshape(-1, 2)
    return Rows.of([len(row) for row in counts], entries[:, 0], entries[:, 1])
