"""Writing a sample as a dump, some users at a time."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from tcm.database import connect, query
from tcm.dumps.sample.people import People
from tcm.dumps.sample.prose import Writer, lists
from tcm.dumps.sample.shape import DEFAULT_USERS, FEWEST_USERS, MOST_USERS, shape_for
from tcm.dumps.sample.vocabulary import CUES, Vocabulary, make_vocabulary
from tcm.errors import TcmError
from tcm.settings import Settings

TREE_FILE = "_planted_tree.csv"  # The underscore keeps it from being read as a table.
_FIRST_ID = 1_000_000_001
_USERS_A_FILE = 50_000
_STRAY_TAGS_SHARE = 0.013  # other words used as tags, each by few users


def write_sample(out: Path, users: int = DEFAULT_USERS, seed: int = 0) -> Vocabulary:
    """Write a dump into the new or empty folder `out`, and return what was planted in it."""
    if not FEWEST_USERS <= users <= MOST_USERS:
        raise TcmError(f"A sample has from {FEWEST_USERS} to {MOST_USERS:,} users, not {users:,}.")
    if seed < 0:
        raise TcmError(f"The seed must be 0 or more, not {seed}.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TcmError(f"{out} already holds something. Name a new or empty folder.")
    out.mkdir(parents=True, exist_ok=True)

    shape = shape_for(users)
    vocabulary = make_vocabulary(shape)
    people = People(users, shape, vocabulary, np.random.default_rng(seed))
    try:
        _write(out, people, vocabulary)
    except BaseException:  # Part of a sample would pass for a whole one.
        for file in [*out.glob("*-[0-9][0-9][0-9].jsonl"), *out.glob(TREE_FILE)]:
            file.unlink()
        raise
    return vocabulary


def _write(out: Path, people: People, vocabulary: Vocabulary) -> None:
    with connect(Settings()) as connection:
        for name, table in _files(people, vocabulary):
            connection.register("batch", table)
            connection.execute(query("sample/write"), {"file": str(out.absolute() / name)})
    with (out / TREE_FILE).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("tag", "parent"), *vocabulary.tree.items()])
    (out / "_SUCCESS").touch()


def _files(people: People, vocabulary: Vocabulary) -> Iterator[tuple[str, pa.Table]]:
    writer = Writer(people, vocabulary)
    names = pa.array(vocabulary.tags + vocabulary.chinese[CUES * len(vocabulary.tags) :])
    for part, first in enumerate(range(0, people.size, _USERS_A_FILE), start=1):
        users = np.arange(first, min(first + _USERS_A_FILE, people.size))
        authors = np.repeat(users, people.amounts.posts[users])
        followers, followees = people.follows(users)
        tables = {
            "users": {
                "user_id": _ids(users),
                "description": writer.descriptions(users),
                "tags": _tag_lists(people, users, names, len(vocabulary.tags)),
            },
            "messages": {"user_id": _ids(authors), "text": writer.posts(authors)},
            "follows": {"follower_id": _ids(followers), "followee_id": _ids(followees)},
        }
        for name, columns in tables.items():
            yield f"{name}-{part:03}.jsonl", pa.table(columns)


def _tag_lists(people: People, users: np.ndarray, names: pa.Array, planted: int) -> pa.Array:
    rows = people.tags(users)
    tags = rows[rows >= 0]
    is_stray = people.random.random(len(tags)) < _STRAY_TAGS_SHARE
    tags[is_stray] = people.random.integers(planted, len(names), size=is_stray.sum())
    return lists((rows >= 0).sum(axis=1), names.take(tags))


def _ids(users: np.ndarray) -> pa.Array:
    return pa.array(_FIRST_ID + users).cast(pa.string())
