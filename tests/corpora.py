"""Corpora for tests: written out by hand, generated, or real."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.datasets import THRESHOLDS, generated, split_of_dump
from tcm.corpus.build import encode
from tcm.corpus.filter import apply_filter
from tcm.corpus.split import Split
from tcm.database import connect
from tcm.dumps.sample import tag_count_for
from tcm.settings import Settings

_COLUMNS = {
    "users": "user_id text, words text",
    "tags": "user_id text, tag text, spelling text, count int",
    "messages": "user_id text, words text",
    "follows": "follower_id text, followee_id text",
}


def load_people(connection, people):
    """Create the merged tables from {id: {description, tags, messages, follows}}."""
    rows = {name: [] for name in _COLUMNS}
    for user, profile in people.items():
        rows["users"].append((user, profile.get("description", "")))
        rows["tags"] += [(user, tag.lower(), tag, 1) for tag in profile.get("tags", "").split()]
        rows["messages"] += [(user, words) for words in profile.get("messages", [])]
        rows["follows"] += [(user, other) for other in profile.get("follows", "").split()]
    for name, columns in _COLUMNS.items():
        connection.execute(f"create table {name} ({columns})")
        if rows[name]:
            places = ", ".join("?" * len(rows[name][0]))
            connection.executemany(f"insert into {name} values ({places})", rows[name])


def split_of(people, **changes):
    settings = Settings(user_tags_over=0, tag_count_over=0, required_sources=(), folds=2)
    settings = settings.updated(changes)
    with connect(settings) as connection:
        load_people(connection, people)
        apply_filter(connection, settings)
        return Split(encode(connection, settings.thread_count), settings)


@cache
def sample_split(users=3000):
    with TemporaryDirectory() as folder:
        return split_of_dump(generated(Path(folder), users), tag_count_for(users))


@cache
def real_split(folder):
    return split_of_dump(folder, THRESHOLDS[folder.name])


def resettled(split, **changes):
    return Split(split.corpus, split.settings.updated(changes), split.hidden)


def dense(rows, width):
    return rows.to_scipy(width).toarray().astype(np.float64)
