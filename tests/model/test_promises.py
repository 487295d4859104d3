"""What holds for both models."""

from functools import cache

import numpy as np
import pytest

from tcm.corpus.split import Split, fold
from tcm.model.methods import TCM, TCM_PLUS
from tcm.rows import Rows
from tests.corpora import resettled, sample_split

pytestmark = pytest.mark.parametrize("method", [TCM, TCM_PLUS], ids=lambda method: method.name)


@cache
def trained(method):
    split, users = fold(sample_split(), 0)
    return split, users, method.fit(split)


def assert_same(ranking, other):
    np.testing.assert_array_equal(ranking.tags, other.tags)
    np.testing.assert_array_equal(ranking.scores, other.scores)


def test_changing_held_out_users_tags_changes_none_of_their_suggestions(method):
    split, users, model = trained(method)
    corpus, tags = split.corpus, split.corpus.profiles.tags
    rarest = np.argsort(np.bincount(tags.columns))[:5]
    rows = [rarest if user in users else tags.row(user)[0] for user in range(tags.height)]
    changed = corpus.profiles._replace(tags=Rows.of(list(map(len, rows)), np.concatenate(rows)))
    other, same_users = fold(Split(corpus._replace(profiles=changed), split.settings), 0)
    assert_same(
        model.rank(split.profiles(users), 10),
        method.fit(other).rank(other.profiles(same_users), 10),
    )


@pytest.mark.parametrize("threads", [1, 3])
def test_the_thread_count_changes_nothing(method, threads):
    split, users, model = trained(method)
    profiles = split.profiles(users)
    assert_same(
        model.rank(profiles, 10), method.fit(resettled(split, threads=threads)).rank(profiles, 10)
    )


def test_a_user_alone_is_scored_as_in_a_batch(method):
    split, users, model = trained(method)
    together = model.rank(split.profiles(users), 10)
    for index in (0, 17, len(users) - 1):
        alone = model.rank(split.profiles(users[[index]]), 10)
        assert_same(alone, together._make(part[[index]] for part in together))


def test_own_and_blocked_tags_are_never_suggested(method):
    split, _, model = trained(method)
    blocked = np.argsort(split.tag_counts)[-3:]
    ranking, _ = model.explain(split.profiles(split.users), 100, blocked)
    for user, tags in enumerate(ranking.tags):
        allowed = set(range(len(split.tags))) - {*blocked, *split.labels.row(user)[0]}
        assert sorted(tags[tags >= 0]) == sorted(allowed)


def test_no_context_gets_no_suggestion(method):
    split, users, model = trained(method)
    assert (model.rank(split.profiles(users[:3]).only(), 10).tags == -1).all()
    assert model.rank(split.profiles(users[:0]), 10).tags.shape == (0, 10)
