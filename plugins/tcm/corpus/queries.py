"""From what a caller says of some people to their profiles, as ingestion would have made them."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.texts import Texts
from tcm.dumps.text import fold_tag, joined_words
from tcm.errors import NotFoundError
from tcm.records import Query
from tcm.rows import Rows


class Encoded(NamedTuple):
    profiles: Profiles
    unknown_ids: list[list[str]]  # for each query


def user_number(corpus: Corpus, user_id: str) -> int:
    number = corpus.user_ids.find([str(user_id).strip()])[0]
    if number < 0:
        raise NotFoundError(f"There is no user {user_id!r} in this release.")
    return int(number)


def encode(corpus: Corpus, asked: Sequence[Query]) -> Encoded:
    """Each step takes all the queries at once, since most of its cost is for the call."""
    users = np.array([-1 if q.user is None else user_number(corpus, q.user) for q in asked])
    descriptions, messages = _words(asked)
    said = [
        _numbered(corpus.words, descriptions),
        _numbered(corpus.words, messages),
        _numbered(corpus.tags, [list(map(fold_tag, query.tags)) for query in asked]),
    ]
    unknown: list[dict[str, None]] = [{} for _ in asked]
    for part in ("follows", "followers"):
        ids = [list(map(str.strip, map(str, getattr(query, part)))) for query in asked]
        rows = _numbered(corpus.user_ids, ids)
        owners = rows.owners
        for entry in np.flatnonzero(rows.columns < 0):
            owner = owners[entry]
            unknown[owner][ids[owner][entry - rows.starts[owner]]] = None
        rows.columns[rows.columns == users[owners]] = -1  # Nobody is their own neighbour.
        said.append(rows)
    profiles = Profiles(
        *(_summed(*parts, users) for parts in zip(said, corpus.profiles, strict=True))
    )
    return Encoded(profiles, list(map(list, unknown)))


def _words(asked: Sequence[Query]) -> tuple[list[list[str]], list[list[str]]]:
    """The words of each description, and of each query's distinct messages, once a message."""
    texts = [[query.description, *dict.fromkeys(query.messages)] for query in asked]
    words = map(str.split, joined_words(list(chain(*texts))))
    descriptions, messages = [], []
    for own in texts:
        descriptions.append(next(words))
        messages.append(list(chain(*map(set, islice(words, len(own) - 1)))))
    return descriptions, messages


def _numbered(vocabulary: Texts, lists: list[list[str]]) -> Rows:
    """A row for each list, with column -1 for what is unknown."""
    return Rows.of(list(map(len, lists)), vocabulary.find(chain(*lists)))


def _summed(said: Rows, crawled: Rows, users: np.ndarray) -> Rows:
    """Each row's known columns, in order and once each, with what the crawl has of its user."""
    owners, columns, values = said.owners, said.columns, said.values
    if len(crawled_rows := np.flatnonzero(users >= 0)):
        more = crawled.take(users[crawled_rows])
        owners = np.concatenate([owners, crawled_rows[more.owners]])
        columns, values = np.append(columns, more.columns), np.append(values, more.values)
    is_known = columns >= 0
    keys = (owners.astype(np.int64) << 32 | columns)[is_known]
    pairs, places = np.unique(keys, return_inverse=True)
    lengths = np.bincount(pairs >> 32, minlength=len(users))
    return Rows.of(lengths, pairs.astype(np.int32), np.bincount(places, values[is_known]))
