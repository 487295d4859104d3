from functools import cache

import numpy as np
import pytest

from tcm.baselines.popular import POPULAR
from tcm.corpus.sources import SOURCES
from tcm.corpus.split import Split, fold
from tcm.evaluation.calibration import calibration
from tcm.evaluation.cases import Outcome, user_cases
from tcm.evaluation.metrics import mean_f
from tcm.model import suggestions
from tcm.model.methods import TCM, TCM_PLUS
from tcm.rows import Rows
from tests.corpora import real_split

pytestmark = pytest.mark.xdist_group("real-model")


@cache
def trained(folder):
    split, users = fold(real_split(folder), 0)
    return split, users, TCM_PLUS.fit(split)


@pytest.mark.parametrize(
    ("name", "least"), [("citeulike", 0.355), ("lastfm-users", 0.29), ("delicious", 0.345)]
)
def test_it_is_accurate_and_well_ahead_of_the_papers_model(real_data, name, least):
    split, users, model = trained(real_data / name)
    profiles, answers = split.profiles(users), split.answers(users)
    f10 = mean_f(model.rank(profiles, 10).tags, answers)
    assert f10 > least
    assert f10 > 1.2 * mean_f(TCM.fit(split).rank(profiles, 10).tags, answers)


@pytest.mark.parametrize("name", ["citeulike", "delicious"])
def test_scores_are_probabilities(real_data, name):
    split, users, model = trained(real_data / name)
    outcome = Outcome.of(model.rank(split.profiles(users), 10), split.answers(users))
    assert calibration(outcome.scores, outcome.hits)["error"] <= 0.03


@pytest.mark.parametrize("case", ["description only", "follows only"])
def test_one_source_is_enough(real_data, case):
    split, users, model = trained(real_data / "citeulike")
    outcome = user_cases(model, split, users)[case]
    assert outcome.f.mean() > 3 * user_cases(POPULAR.fit(split), split, users)[case].f.mean()
    assert calibration(outcome.scores, outcome.hits)["error"] <= 0.03


def test_follows_that_mean_nothing_do_little_harm(real_data):
    split, users, model = trained(real_data / "delicious")
    size = split.corpus.user_ids.size
    follows = Rows.of(np.full(size, 12), np.random.default_rng(0).integers(size, size=12 * size))
    profiles = split.corpus.profiles._replace(follows=follows, followers=follows.transposed(size))
    noisy = Split(split.corpus._replace(profiles=profiles), split.settings, split.hidden)
    clean_f, noisy_f = (
        mean_f(fitted.rank(data.profiles(users), 10).tags, split.answers(users))
        for fitted, data in ((model, split), (TCM_PLUS.fit(noisy), noisy))
    )
    assert noisy_f > clean_f - 0.008


def test_known_tags_are_evidence_for_further_ones(real_data):
    split, users, model = trained(real_data / "delicious")
    answers = split.answers(users)
    is_known = np.arange(len(answers.columns)) % 4 == 0
    profiles, wanted = split.reveal(split.profiles(users), answers, is_known)
    batch = model.batch(split.profiles(users))._replace(own_tags=model.batch(profiles).own_tags)
    merely_excluded = mean_f(model.rank_batch(batch, 10).tags, wanted)
    assert mean_f(model.rank(profiles, 10).tags, wanted) > 1.2 * merely_excluded


@pytest.mark.parametrize("name", ["citeulike", "delicious"])
def test_removing_the_evidence_lowers_a_score_more_than_removing_other_words(real_data, name):
    split, users, model = trained(real_data / name)
    profiles = split.profiles(users[:400]).only("description")
    profiles = profiles.take(np.flatnonzero(profiles.description.lengths >= 8))
    found = suggestions.suggest(model, profiles, 1, np.empty(0, int))
    assert {SOURCES[source].name for source in found.sources} == {"UD"}
    words, random = profiles.description, np.random.default_rng(0)
    is_evidence, is_other = np.zeros((2, len(words.columns)), bool)
    for user, items in enumerate(np.split(found.items, found.evidence_starts[1:-1])):
        entries = np.arange(words.starts[user], words.starts[user + 1])
        is_evidence[entries] = np.isin(words.columns[entries], items)
        is_other[random.choice(entries[~is_evidence[entries]], len(items), replace=False)] = True

    def loss(removed):
        ranking = model.rank(profiles._replace(description=words.where(~removed)), 100)
        is_same = split.tags[ranking.tags] == found.tags[:, None]
        return found.scores - (ranking.scores * is_same).sum(axis=1)

    evidence, other = loss(is_evidence), loss(is_other)
    assert (evidence > other).mean() > 0.85
    assert evidence.mean() > 5 * abs(other.mean())
