from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tcm.dumps.text import words_of
from tcm.hierarchy.cf import CollaborativeFilter
from tcm.hierarchy.pmm import PoissonMixture
from tcm.hierarchy.recommending import Blend, Recommender, best
from tcm.hierarchy.tree import ROOT, Tree, Walker
from tcm.hierarchy.trial import BLENDS, TOP, divide, figures_of, ranked_by
from tcm.hierarchy.vocabulary import Mentions, Spellings, Vocabulary
from tcm.rows import Rows
from tests.hierarchy.documents import any_documents, encode, study_of

JAVA, PROGRAMMING, SOFTWARE, WEB = range(4)


@pytest.fixture(scope="module")
def recommender():
    """W(programming, .) is 1/2 for java and 1/4 for software; W(web, software) is 1/2."""
    documents = [["programming", "java"], ["programming", "software"], ["web", "software"]]
    documents += [["programming"], ["software"]] * 2
    relations = study_of(*encode(documents)).relations
    parents = np.array([PROGRAMMING, ROOT, ROOT, SOFTWARE])
    return Recommender(Tree.of(parents, relations.similarity), relations)


def scores(candidates, blend):
    return dict(zip(*candidates.scored(blend), strict=True))


def test_one_entered_tag(recommender):
    candidates = recommender.candidates([PROGRAMMING], {SOFTWARE: 4, WEB: 1})
    assert scores(candidates, Blend(tree=0.6, text=0.4)) == approx(
        {JAVA: 0.6, SOFTWARE: 0.6 / 2 + 0.4, WEB: 0.4 / 4}
    )


def test_several_entered_tags_add_their_similarities(recommender):
    candidates = recommender.candidates([PROGRAMMING, WEB], {})
    assert scores(candidates, Blend(tree=1)) == approx({JAVA: 2 / 3, SOFTWARE: 1})
    assert scores(candidates, Blend(together=1)) == approx({JAVA: 1 / 8, SOFTWARE: 5 / 8})


def test_with_none_entered_the_tags_in_the_text_stand_in(recommender):
    candidates = recommender.candidates([], {JAVA: 2})
    assert scores(candidates, Blend(tree=1)) == approx(
        {JAVA: 1, PROGRAMMING: 0.5, SOFTWARE: 0, WEB: 0}
    )


def test_the_model_adds_candidates_but_never_an_entered_tag(recommender):
    model = np.array([WEB, JAVA]), np.array([0.9, 0.4])
    assert scores(recommender.candidates([], {}, model), Blend(model=1)) == {JAVA: 0.4, WEB: 0.9}
    assert WEB not in recommender.candidates([WEB], {}, model).tags


def test_tuning_ranks_as_serving_does(recommender):
    candidates = recommender.candidates([WEB], {JAVA: 3, PROGRAMMING: 1.3})
    for blend, ranked in zip(BLENDS, ranked_by(BLENDS, [candidates])[:, 0], strict=True):
        served = candidates.tags[best(candidates.scored(blend), TOP)]
        assert ranked[ranked >= 0].tolist() == served.tolist()


@given(st.integers(0, 1000), st.integers(1, 12))
def test_the_walker_finds_the_nearest_tags(seed, count):
    random = np.random.default_rng(seed)
    tree = Tree(random.integers(ROOT, np.arange(30).clip(max=4)), random.random(30))
    tag = int(random.integers(30))
    distances = {
        other: tree.edges[list({*tree.path(tag)} ^ {*tree.path(other)})].sum()
        for other in set(range(30)) - {tag}
    }
    nearest = dict(sorted(distances.items(), key=lambda item: item[1])[:count])
    assert Walker(tree).nearest(tag, count) == approx(nearest)


def test_a_text_mentions_a_tag_when_it_has_all_its_words():
    tags = ["machine learning", "deep learning", "c++", "c", "摄影", "-"]
    mentions = Mentions(Vocabulary(tags, tags, [*map(words_of, tags)]))
    text = Counter(words_of("Machine-learning in C++. Learning C++! 我喜欢摄影"))
    assert mentions.count(text) == {0: 1, 2: 2, 4: 1}


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [("rokc", ["rock"]), ("古典", ["古典音乐"]), ("jazzy", ["jazz"]), ("?", [])],
)
def test_nearest_spellings(typed, nearest):
    tags = ["rock", "jazz", "古典音乐", "python"]
    assert [tags[tag] for tag in Spellings(tags).nearest(typed, 5)] == nearest


def test_cf_gives_the_commonest_tags_of_the_five_most_similar_texts():
    texts = Rows.of([1] * 5 + [2, 1], [0] * 5 + [0, 1, 2])
    tags = Rows.of([1] * 7, [0, 0, 0, 1, 1, 2, 3])
    found = CollaborativeFilter.fit(texts, 3, tags).score(np.array([0]), np.array([1]))
    assert dict(zip(*found, strict=True)) == approx({0: 3 / 5, 1: 2 / 5})


def test_pmm_finds_planted_clusters():
    random = np.random.default_rng(0)
    topics = random.integers(4, size=400)
    words = [topic * 20 + random.choice(20, 5, replace=False) for topic in topics]
    texts, tags = Rows.of([5] * 400, np.concatenate(words)), Rows.of([1] * 400, topics)
    mixture = PoissonMixture.fit(texts, 81, tags, seed=0)
    for topic in range(4):
        found, chances = mixture.score(np.array([topic * 20, topic * 20 + 1, 80]), np.ones(3))
        assert found[chances > 0.9].tolist() == [topic]
    assert len(mixture.score(np.array([80]), np.ones(1))[0]) == 0


@given(any_documents, st.sampled_from([0, 1, 5]))
def test_dividing_enters_some_tags_and_hides_the_rest(documents, most):
    _, tags = encode(documents)
    entered, hidden = divide(tags, most, seed=0)
    for row, length in enumerate(tags.lengths):
        assert entered.lengths[row] == min(max(length // 2, 2), most, length)
        assert sorted([*entered.row(row)[0], *hidden.row(row)[0]]) == sorted(tags.row(row)[0])


def test_figures_of_a_worked_case():
    ranked, hidden = np.array([[7, 1, 8, -1, -1], [-1] * 5]), Rows.of([2, 1], [1, 2, 3])
    gain = 1 / np.log2(3)
    assert figures_of(ranked, hidden) == approx(
        {"ndcg": gain / (1 + gain) / 2, "precision": 0.1, "recall": 0.25, "f": 1 / 7}
    )
