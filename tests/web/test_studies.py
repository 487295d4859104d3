"""The studies' arithmetic, on worked values."""

import os
from math import log2
from random import Random

import pytest

from tcm.errors import NotFoundError, TcmError
from tcm.pipeline.retention import tidy
from tcm.records import TreeNode
from tcm.settings import Settings
from tcm.web.judging import picking, rating
from tcm.web.judging.store import Store
from tcm.workspace import Workspace

OFFER = {"offered": list("abcd"), "view": "tree"}


def test_methods_are_scored_against_the_best_of_the_whole_pool():
    recommended = {"default": ["a", "b"], "tree": ["b", "a"], "cf": ["c"], "pmm": []}
    judgement = rating.judged({"recommended": recommended}, {"a": 5, "b": 3, "c": 1})
    ideal = 31 + 7 / log2(3) + 1 / 2
    gains = {"default": 31 + 7 / log2(3), "tree": 7 + 31 / log2(3), "cf": 1, "pmm": 0}
    found = {result.method: result.ndcg for result in rating.results([judgement])}
    assert found == pytest.approx({method: gain / ideal for method, gain in gains.items()})


def test_the_four_timings():
    clicks = [("a", 2), ("b", 3), ("a", 4), ("c", 7), ("d", 11)]
    slow = picking.judged(OFFER, clicks)
    quick = picking.judged(OFFER, [("a", 1), ("b", 2), ("c", 3)])
    assert slow["picked"] == ["b", "c", "d"]
    assert [slow[name] for name in picking.Timings._fields] == [2, 11, 3, 1]
    (result,) = picking.results([slow, quick])
    assert list(result.means.values()) == [1.5, 7, 2, 0.5]


@pytest.mark.parametrize(
    "clicks",
    [
        [],
        [("a", 1), ("b", 2), ("b", 3)],
        [("a", 1), ("b", 2), ("c", 3), ("d", 4)],
        [("a", 1), ("b", 2), ("z", 3)],
        [("a", 3), ("b", 2), ("c", 4)],
    ],
)
def test_clicks_that_are_no_answer_are_refused(clicks):
    with pytest.raises(TcmError):
        picking.judged(OFFER, clicks)


def test_a_pruned_tree_hangs_each_tag_under_its_nearest_kept_ancestor():
    parents = {"music": None, "rock": "music", "punk": "rock", "food": None, "tea": "food"}
    nodes = [TreeNode(tag, parent, 0, 0, 0) for tag, parent in parents.items()]
    found = [(n.tag, n.parent, n.depth) for n in picking.pruned(nodes, {"music", "punk", "tea"})]
    assert found == [("music", None, 1), ("punk", "music", 2), ("tea", None, 1)]


def test_each_judge_meets_every_view_in_turn():
    done, random = [{"judge": "bo", "view": "cloud"}] * 5, Random(0)
    for _ in range(2):
        for _ in picking.VIEWS:
            done.append({"judge": "ada", "view": picking.next_view(done, "ada", random)})
        assert sorted(each["view"] for each in done[-3:]) == sorted(picking.VIEWS)


def test_judgements_outlast_retention_and_abandoned_trials_do_not(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.create()
    store = Store(workspace, "picking")
    answered, abandoned = (store.begin("ada", "r1", OFFER) for _ in range(2))
    store.finish(store.resume(answered, "ada"))
    for file in workspace.judgements.rglob("*.json"):
        os.utime(file, (0, 0))
    tidy(workspace, Settings())
    store.begin("ada", "r2", OFFER)
    assert [each["trial"] for each in Store(workspace, "picking").judgements()] == [str(answered)]
    with pytest.raises(NotFoundError):
        store.resume(abandoned, "ada")
