from dataclasses import replace

import numpy as np
import pytest

from tcm.baselines.knn import KNN, Index, Knn
from tcm.baselines.netstm import NETSTM, NetStm, TagTopics
from tcm.baselines.popular import POPULAR
from tcm.baselines.tag_lda import _BETA, _TRAINING_PRIOR, TAG_LDA, _Chain, _locate, _sweep
from tcm.baselines.tuning import Tuned, best_choice
from tcm.corpus.build import corpus_from_dump
from tcm.corpus.split import Split, fold
from tcm.dumps.sample import write_sample
from tcm.evaluation.metrics import mean_f
from tcm.rows import Rows
from tcm.settings import Settings

SETTINGS = Settings(tag_count_over=20, threads=2)


@pytest.fixture(scope="module")
def held_out(tmp_path_factory):
    dump = tmp_path_factory.mktemp("sample")
    write_sample(dump, 3000)
    return fold(Split(corpus_from_dump(dump, SETTINGS), SETTINGS), 0)


@pytest.fixture(scope="module", params=[KNN, TAG_LDA, NETSTM], ids=lambda method: method.name)
def fitted(request, held_out):
    return request.param, request.param.fit(held_out[0])


def f10(suggester, split, users):
    return mean_f(suggester.rank(split.profiles(users), 10).tags, split.answers(users))


def described_by(split, words):
    """A user for each word, whose description repeats it, and who has nothing else."""
    nobody = split.profiles(split.users[: len(words)]).only()
    columns = split.corpus.words.find(words)
    return nobody._replace(description=Rows.of([1] * len(words), columns, [20] * len(words)))


def test_beats_the_commonest_tags(fitted, held_out):
    assert f10(fitted[1], *held_out) > 1.15 * f10(POPULAR.fit(held_out[0]), *held_out)


def test_finds_the_tag_that_a_word_was_planted_for(fitted, held_out):
    split, _ = held_out
    planted = {"和弦": "guitar", "镜头": "摄影", "火锅": "川菜", "马拉松": "running"}
    ranking = fitted[1].rank(described_by(split, list(planted)), 3)
    for tag, best in zip(planted.values(), ranking.tags, strict=True):
        assert tag in split.corpus.tags.take(split.tags[best])


def test_no_context_gets_no_suggestion(fitted, held_out):
    split, users = held_out
    assert (fitted[1].rank(split.profiles(users).only(), 10).tags == -1).all()


def test_neither_held_out_tags_nor_threads_change_a_ranking(fitted, held_out):
    (method, suggester), (split, users) = fitted, held_out
    corpus, tags = split.corpus, split.corpus.profiles.tags
    shifted = (tags.columns + np.isin(tags.owners, users)) % corpus.tags.size
    profiles = corpus.profiles._replace(tags=Rows.of(tags.lengths, shifted))
    other = Split(corpus._replace(profiles=profiles), replace(SETTINGS, threads=1), users)
    assert np.array_equal(
        method.fit(other).rank(other.profiles(users), 10), suggester.rank(split.profiles(users), 10)
    )


def test_tuning_takes_the_best_candidate_and_hides_the_users_it_scores(held_out):
    split, _ = held_out
    inner_splits = []

    def candidates(inner):
        inner_splits.append(inner)
        return [Tuned(Knn(Index(inner), k, 1), {"k": k}) for k in (1, 40, 2)]

    assert best_choice(split, candidates) == {"k": 40}
    assert len(inner_splits[0].users) == pytest.approx(0.9 * len(split.users), abs=3)


def test_knn_finds_the_highest_tf_idf_cosines(held_out):
    split, users = held_out
    training, asked = (
        split.profiles(some).description.to_scipy(split.corpus.words.size).toarray()
        for some in (split.users, users)
    )
    users_with_word = (training > 0).sum(axis=0)
    rarity = np.log((len(training) + 1) / users_with_word.clip(1)) * (users_with_word > 0)
    training, asked = (
        counts * rarity / np.linalg.norm(counts * rarity, axis=1, keepdims=True)
        for counts in (training, asked)
    )
    nearest = Index(split).nearest(split.profiles(users), 5)
    assert nearest.values == pytest.approx(-np.sort(-asked @ training.T)[:, :5].ravel(), abs=1e-5)


def test_netstm_mixes_a_users_words_with_their_neighbours_tags(held_out):
    split, _ = held_out
    topics, followee = TagTopics(split), split.users[:1]
    profile = described_by(split, ["和弦"])._replace(follows=Rows.of([1], followee))
    width = len(split.tags)

    theirs = split.answers(followee).to_scipy(width).toarray()[0]
    toward = 0.15 * theirs / theirs.sum()
    word = topics.descriptions.of(profile).columns
    joint = (0.85 * topics.popularity + toward) * topics.of_words.take(word).to_scipy(
        width
    ).toarray()[0]
    expected = 0.85 * joint / joint.sum() + toward

    tags, scores = NetStm(topics, smoothing=0.15, steps=1).rank(profile, 5)
    assert scores[0] == pytest.approx(np.sort(expected)[::-1][:5], abs=1e-5)
    assert scores[0] == pytest.approx(expected[tags[0]], abs=1e-5)
    assert np.bincount(topics.of_words.columns, topics.of_words.values) == pytest.approx(
        1, abs=1e-4
    )


@pytest.mark.parametrize("size", [1, 16, 17, 50])
def test_a_draw_lands_where_the_running_sum_passes_the_point(size):
    odds = np.random.default_rng(size).integers(1, 4, size).astype(np.float32)
    points = np.arange(0, odds.sum(), 0.5, dtype=np.float32)
    expected = np.searchsorted(odds.cumsum(), points, "right").tolist()
    assert [_locate(odds, point) for point in points] == expected


def test_the_sampler_visits_a_tiny_case_as_often_as_its_exact_posterior():
    """One user, two words and a tag, two topics: the odds of the words' sharing a topic."""
    counts = np.array([[1, 0], [1, 0], [1, 0]], np.float32)
    totals = np.array([[2 + 2 * _BETA, 2 * _BETA], [1 + _BETA, _BETA]], np.float32)
    chain = _Chain(
        np.array([0, 3]), np.arange(3, dtype=np.int32), np.zeros(3, int), counts, totals, 2
    )
    together = []
    for uniforms in np.random.default_rng(0).random((40_000, 3), np.float32):
        _sweep(chain, uniforms)
        together.append(chain.topics[0] == chain.topics[1])
    alpha = _TRAINING_PRIOR / 2
    odds = (1 + alpha) / alpha * (_BETA / (1 + 2 * _BETA)) / (1 / 2)
    assert np.mean(together) == pytest.approx(odds / (1 + odds), abs=0.005)
