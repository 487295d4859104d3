from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tcm.hierarchy.builders import BUILDERS, build
from tcm.hierarchy.least_cost import TOP_LEVEL, least_cost
from tcm.hierarchy.nesting import DEEPEST
from tcm.hierarchy.tree import ROOT, Tree
from tcm.rows import Rows
from tcm.settings import Settings
from tests.hierarchy.documents import any_documents, encode, parents_by, study_of
from tests.hierarchy.planted import KINDS, plant, scores_on

OTHERS = [[f"other {index}", f"another {index}"] for index in range(20)] * 20


@pytest.mark.parametrize("method", BUILDERS)
@given(any_documents)
def test_every_tag_hangs_from_the_root(method, documents):
    names, rows = encode(documents)
    tree = build(method, study_of(names, rows), Settings())
    for tag, depth in enumerate(tree.depths):
        for _ in range(depth - 1):
            tag = tree.parents[tag]
        assert tag != ROOT
        assert tree.parents[tag] == ROOT
    assert np.isfinite(tree.edges).all()


@pytest.mark.parametrize("method", BUILDERS)
def test_a_tag_related_to_nothing_is_at_the_top(method):
    assert parents_by(method, [["alone"], *OTHERS])["alone"] is None


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_beats_the_other_builders_on_planted_trees(kind):
    scores = scores_on(kind, seeds=(10, 11, 12))
    assert scores.pop("auto") > max(scores.values())


def test_frequency_says_little_about_depth_in_the_uneven_walks():
    planted = plant("uneven-walks", 10)
    users = np.bincount(planted.documents.columns)
    assert abs(np.corrcoef(np.log(users), Tree(planted.parents, None).depths)[0, 1]) < 0.3


def slow_least_cost(similarity, order, depth_weight, level_rule):
    """Try every position, and add up every pair's distance."""
    top = order[:TOP_LEVEL]
    paths = {tag: {(tag, 1 / similarity[tag, top].max())} for tag in top}
    parents = np.full(len(order), ROOT)

    def cost(paths):
        pairs = combinations(paths.values(), 2)
        return sum(edge for first, second in pairs for _, edge in first ^ second)

    for tag in order[TOP_LEVEL:]:
        deepest = max(map(len, paths.values()))
        options = {
            parent: path | {(tag, 1 / similarity[tag, parent])}
            for parent, path in paths.items()
            if not level_rule or len(path) >= deepest - 1
        }
        totals = {
            parent: cost({**paths, tag: path}) / len(paths)
            + depth_weight * len(path) / np.log10(len(paths) + 1)
            for parent, path in options.items()
        }
        parents[tag] = min(totals, key=totals.get)
        paths[tag] = options[parents[tag]]
    return parents


@given(st.integers(0, 1000), st.sampled_from([0.0, 1.0, 10.0]), st.booleans())
def test_least_cost_matches_trying_every_position(seed, depth_weight, level_rule):
    random, tags = np.random.default_rng(seed), 16
    similarity = np.triu(0.005 + random.random((tags, tags)) ** 6, 1).astype(np.float32)
    similarity += similarity.T
    rows = Rows.of([tags - 1] * tags, similarity.nonzero()[1], similarity[similarity > 0])
    order = random.permutation(tags).astype(np.int32)
    expected = slow_least_cost(similarity.astype(float), order, depth_weight, level_rule)
    assert least_cost(rows, order, depth_weight, level_rule).tolist() == expected.tolist()


def test_the_level_rule_holds_among_tags_with_few_relations():
    _, documents, tags = plant("one-root", 0)
    study = study_of([str(tag) for tag in range(tags)], documents)
    tree = build("least-cost", study, Settings(tree_level_rule=True))
    depths = tree.depths[study.ranks.order("information")]
    assert depths[-1] > 3
    assert (np.diff(depths) >= 0).all()


def test_subsumption_takes_the_likeliest_parent_and_heymann_the_most_similar():
    documents = (
        [["music", "rock", "punk"]] * 8
        + [["music", "punk"]] * 2
        + [["music", "rock"]] * 10
        + [["music", "jazz"]] * 40
        + [["music", "folk"]] * 40
    )
    assert parents_by("subsumption", documents)["punk"] == "music"
    assert parents_by("heymann", documents)["punk"] == "rock"


@pytest.mark.parametrize(
    ("broad", "narrow"),
    [("rock", "indie rock"), ("rock", "post-rock"), ("茶", "绿茶"), ("hip-hop", "hiphop")],
)
def test_a_name_decides_the_parent(broad, narrow):
    def under(parent):
        return [[parent, f"{parent} {index}"] for index in range(6)] * 20

    documents = under(broad) + under("live") + [["live", narrow]] * 12 + OTHERS
    assert parents_by("auto", documents)[narrow] == "live"
    assert parents_by("auto", documents + [[broad, narrow]] * 2)[narrow] == broad


def test_the_default_keeps_to_its_depth():
    chain = [list(map(str, range(max(end - 3, 0), end + 1))) for end in range(1, 60)] * 30
    names, rows = encode(chain)
    assert build("auto", study_of(names, rows), Settings()).shape()["depth"] <= DEEPEST


def test_no_tag_holds_more_than_a_tenth_of_the_others():
    pairs = [["hub", f"a{index}", f"b{index}"] for index in range(200)]
    names, rows = encode(pairs * 20 + OTHERS * 10)
    shape = build("auto", study_of(names, rows), Settings()).shape()
    assert shape["most_children"] == approx((len(names) - 1) // 10)
