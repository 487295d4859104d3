"""The values that the slides work out by hand."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from tcm.hierarchy.least_cost import Growing, added_cost, depth_term, insert
from tcm.hierarchy.ndcg import ndcg
from tcm.hierarchy.ranking import labelled_pairs, topic_entropy
from tcm.hierarchy.relations import relate
from tcm.hierarchy.tree import ROOT, Tree, Walker
from tcm.rows import Rows
from tests.hierarchy.documents import encode, study_of

# Slide 24. Node n of the slide is n - 1 here.
SLIDE_TREE = Tree(np.array([ROOT, ROOT, ROOT, 0, 1]), np.array([0.3, 0.4, 0.2, 0.1, 0.3]))


@pytest.mark.parametrize(("spread", "entropy"), [((15, 3, 2), 0.3173), ((7, 7, 6), 0.4760)])
def test_entropy_of_slide_12(spread, entropy):
    topics = np.repeat(["a", "b", "c"], spread)
    names, rows = encode([{topic: 2, "t": 1} for topic in topics])
    assert topic_entropy(rows, 4, topics=3)[names.index("t")] == approx(entropy, abs=5e-5)


def test_counts_of_slide_13():
    names, rows = encode(
        [
            {"money": 12, "nba": 10, "basketball": 8, "player": 5, "pg": 3},
            {"nba": 12, "basketball": 9, "injury": 7, "shoes": 3, "judge": 3},
            {"sports": 10, "nba": 9, "basketball": 9, "foul": 5, "injury": 4},
            {"economy": 9, "business": 8, "salary": 7, "company": 6, "employee": 2},
            {"low-paid": 9, "hospital": 8, "nurse": 7, "doctor": 7, "medicine": 6},
        ]
    )
    _, relations, ranks, _ = study_of(names, rows)
    assert ranks.raw_count[[names.index("money"), names.index("basketball")]].tolist() == [12, 26]
    assert relations.users[[names.index("nba"), names.index("foul")]].tolist() == [3, 1]


@pytest.mark.parametrize(("alone", "above"), [(239, ["programming"]), (78, []), (19, ["java"])])
def test_labels_of_slide_17(alone, above):
    both = [["programming", "java"]] * 200
    names, rows = encode(both + [["programming"]] * alone + [["java"]] * 39)
    general, _ = labelled_pairs(relate(rows, 2))
    assert [names[tag] for tag in general] == above


def cost_of(tree):
    walker, tags = Walker(tree), range(len(tree.parents))
    return sum(walker.nearest(first, len(tags))[second] for first, second in combinations(tags, 2))


def test_distances_of_slides_24_and_25():
    walker = Walker(SLIDE_TREE)
    assert walker.nearest(0, 4)[1] == approx(0.7)
    assert walker.nearest(2, 4)[4] == approx(0.9)
    assert cost_of(SLIDE_TREE) == approx(6.6)


def test_a_root_edge_of_slide_28_is_from_the_closest_top_level_tag():
    similarity = Rows.of([3, 1, 1, 1], [1, 2, 3, 0, 0, 0], [0.25, 0.5, 0.8, 0.25, 0.5, 0.8])
    tree = Tree.of(np.array([ROOT, ROOT, ROOT, 0]), similarity)
    assert tree.edges == approx([2, 4, 2, 1.25])


# The slide's 11.2 for node 1 adds one term too many.
@pytest.mark.parametrize(("node", "cost"), [(1, 9.9), (2, 10.0), (4, 10.2), (5, 10.9)])
def test_costs_of_slide_30(node, cost):
    growing = Growing.empty(6)
    for tag, (parent, edge) in enumerate(zip(*SLIDE_TREE, strict=True)):
        insert(growing, tag, parent, edge)
    from_root = (growing.edges * growing.sizes).sum()
    assert 6.6 + from_root + added_cost(growing, 5, node - 1, 0.2) == approx(cost)

    insert(growing, 5, node - 1, 0.2)
    assert cost_of(Tree(growing.parents, growing.edges)) == approx(cost)


def test_depth_terms_of_slide_31():
    assert [depth_term(2, 5), depth_term(5, 5)] == approx([2.861, 7.153], abs=5e-4)


def test_ndcg_of_slide_47():
    assert ndcg([3, 2, 3, 0, 1, 2]) == approx(0.9488, abs=5e-5)


def test_ndcg_against_another_ideal_and_with_nothing_to_gain():
    assert ndcg([[0, 1], [0, 0]], [[1, 1], [0, 0]]) == approx([0.6309 / 1.6309, 0], abs=1e-4)
