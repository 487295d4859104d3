import csv
import json
from collections import Counter

import numpy as np
import pytest

from tcm.baselines.popular import POPULAR
from tcm.cli.main import main
from tcm.corpus.build import corpus_from_dump
from tcm.corpus.sources import BY_NAME
from tcm.corpus.split import Split, fold
from tcm.dumps.ingest import ingest_dump
from tcm.dumps.sample import TREE_FILE, tag_count_for, write_sample
from tcm.dumps.sample.people import People
from tcm.dumps.sample.prose import Writer
from tcm.dumps.sample.shape import shape_for
from tcm.dumps.sample.vocabulary import make_vocabulary
from tcm.dumps.text import fold_tag, words_of
from tcm.errors import TcmError
from tcm.evaluation.metrics import mean_f
from tcm.model.methods import TCM, tcm_on
from tcm.settings import Settings


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    dump = tmp_path_factory.mktemp("sample")
    return dump, write_sample(dump)


@pytest.fixture(scope="module")
def whole(sample):
    return Split(corpus_from_dump(sample[0], Settings()), Settings())


def f10(method, whole):
    split, users = fold(whole, 0)
    return mean_f(method.fit(split).rank(split.profiles(users), 10).tags, split.answers(users))


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_default_filter_keeps_dozens_of_tags_in_every_fold(whole):
    assert len(whole.tags) >= 48
    assert min(len(fold(whole, index)[0].tags) for index in range(5)) >= 24


def test_it_is_a_finished_dump_that_is_read_without_complaint(sample, tmp_path):
    report = ingest_dump(sample[0], tmp_path, Settings())
    assert (sample[0] / "_SUCCESS").exists()
    assert report["rejections"] == report["unrecognised"] == []


def test_every_source_is_useful_and_none_gives_the_tags_away(whole):
    alone = [f10(tcm_on(BY_NAME[name]), whole) for name in ("UM", "UD", "NT", "ND")]
    assert f10(POPULAR, whole) < min(alone)
    assert max(alone) < f10(TCM, whole) < 0.45  # Knowing everyone's tags would score about 0.6.


def test_follows_are_one_way_and_tell_less_when_reversed(whole):
    profiles = whole.corpus.profiles
    edges = profiles.follows.to_scipy(profiles.size)
    assert edges.multiply(edges.T).sum() < 0.02 * edges.sum()

    backwards = profiles._replace(follows=profiles.followers, followers=profiles.follows)
    turned = Split(whole.corpus._replace(profiles=backwards), whole.settings)
    neighbours = tcm_on(BY_NAME["NT"])
    blind = f10(POPULAR, whole)
    assert f10(neighbours, turned) - blind < 0.6 * (f10(neighbours, whole) - blind)


def test_a_planted_word_is_one_word_and_points_to_its_tag(sample, whole):
    corpus, (_, planted) = whole.corpus, sample
    messages = corpus.profiles.messages.to_scipy(corpus.words.size) > 0
    tags = corpus.profiles.tags.to_scipy(corpus.tags.size)
    for tag, words in planted.correspondences.items():
        assert [words_of(word) for word in words] == [[word.casefold()] for word in words]
        writers = messages[:, corpus.words.find(map(str.casefold, words))].sum(axis=1) > 0
        has_tag = tags[:, corpus.tags.find([fold_tag(tag)])].toarray()
        assert has_tag[writers].mean() > 1.5 * has_tag.mean(), tag


def test_the_planted_tree_is_written_and_shows_in_who_has_which_tags(sample):
    dump, planted = sample
    with (dump / TREE_FILE).open(encoding="utf-8") as file:
        assert {row["tag"]: row["parent"] or None for row in csv.DictReader(file)} == planted.tree
    with (dump / "users-001.jsonl").open(encoding="utf-8") as file:
        tag_sets = [json.loads(line)["tags"] for line in file]
    for tag in planted.tree.keys() - planted.tree.values():
        beside = Counter(
            other for tags in tag_sets if tag in tags for other in tags if other != tag
        )
        assert planted.tree[tag] in dict(beside.most_common(2))


def test_a_large_sample_has_the_proportions_of_the_papers_crawl():
    """Measured in memory, with text for only some users, since ingesting it all would be slow."""
    size, shape = 100_000, shape_for(100_000)
    vocabulary = make_vocabulary(shape)
    people = People(size, shape, vocabulary, np.random.default_rng(0))
    writer, everyone, amounts = Writer(people, vocabulary), np.arange(size), people.amounts
    kept = np.flatnonzero((amounts.tags > 2) & np.all(amounts, axis=0))
    tags, descriptions = people.tags(everyone), writer.descriptions(everyone).to_pylist()
    followers, followees = people.follows(kept)

    def candidates(user):
        neighbours = followees[followers == user]
        sources = [
            writer.posts(np.full(amounts.posts[user], user)).to_pylist(),
            [descriptions[user]],
            [descriptions[neighbour] for neighbour in neighbours],
        ]
        words = sum(len(set(words_of(" ".join(texts)))) for texts in sources)
        return words + len(np.setdiff1d(tags[neighbours], -1))

    measured = [
        len(kept),
        (np.bincount(tags[tags >= 0]) > tag_count_for(size)).sum(),
        (tags[kept] >= 0).sum() / len(kept),
        len(followees) / len(kept),
        amounts.posts[kept].mean(),
        np.mean([len(words_of(descriptions[user])) for user in kept[:1000]]),
        np.mean([candidates(user) for user in kept[:800]]),
    ]
    assert measured == pytest.approx([341_353 / 20, 4_126, 4.54, 63.35, 30, 6.93, 980], rel=0.06)
    assert np.bincount(followers).max() > 1_000
    assert len(set(words_of("、".join(vocabulary.chinese))) & set(vocabulary.chinese)) > 100_000


def test_one_seed_gives_one_sample(tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        write_sample(tmp_path / name, 300, seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "users-001.jsonl").write_text("mine")
    for out in (tmp_path, tmp_path / "users-001.jsonl"):
        with pytest.raises(TcmError, match="already holds something"):
            write_sample(out, 300)
    assert contents(tmp_path) == {"users-001.jsonl": b"mine"}


def test_an_interrupted_sample_leaves_no_file(tmp_path, monkeypatch):
    def interrupt(_file):
        raise KeyboardInterrupt

    monkeypatch.setattr(csv, "writer", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_sample(tmp_path, 300)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(("users", "seed"), [(0, 0), (-5, 0), (10**9, 0), (300, -1)])
def test_a_size_or_seed_out_of_range_is_refused_before_writing(tmp_path, users, seed):
    with pytest.raises(TcmError):
        write_sample(tmp_path / "out", users, seed)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("users", [100, 600])
def test_the_command_names_a_threshold_that_works(tmp_path, capsys, users):
    out = tmp_path / "我的 [sample] it's"
    assert main(["sample", str(out), "--users", str(users)]) == 0
    threshold = int(capsys.readouterr().out.rpartition("tag_count_over=")[2])
    assert np.size(corpus_from_dump(out, Settings(tag_count_over=threshold)).eligible) > users / 3
