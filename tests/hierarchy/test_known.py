import numpy as np
import pytest
from pytest import approx

from tcm.errors import TcmError
from tcm.hierarchy import known
from tcm.hierarchy.tree import ROOT, Tree

TEXT = "tag,parent\n流行音乐,\nRock,流行音乐\nindie rock,rock\n民间音乐,\n"
PARENTS = {"流行音乐": set(), "rock": {"流行音乐"}, "indie rock": {"rock"}, "民间音乐": set()}
SAVED = {
    "plain": TEXT.encode(),
    "excel": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons": TEXT.replace(",", ";").encode(),
    "unicode text": TEXT.replace(",", "\t").encode("utf-16"),
    "gbk": TEXT.encode("gbk"),
    "spaces": TEXT.replace(",", " , ").replace("tag", "Tag").encode(),
    "title and gaps": f"Our genres\n\n{TEXT},\n\n".encode(),
    "other columns": "parent,id,tag\n流行音乐,1,rock\nrock,2,indie rock\n,3,民间音乐".encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_known_tree_is_read_however_it_was_saved(tmp_path, form):
    (tmp_path / "tree.csv").write_bytes(SAVED[form])
    assert known.read(tmp_path / "tree.csv") == PARENTS


@pytest.mark.parametrize("content", [b"", b"child,father\na,b\n", b"tag,parent\na,\n", bytes(999)])
def test_a_file_that_is_no_tree_is_refused(tmp_path, content):
    (tmp_path / "tree.csv").write_bytes(content)
    with pytest.raises(TcmError, match="Save it as CSV"):
        known.read(tmp_path / "tree.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TcmError, match=r"no file .*absent\.csv"):
        known.read(tmp_path / "absent.csv")


def test_only_shared_tags_are_scored_but_paths_run_through_the_others():
    tags = ["rock", "ours only", "punk", "emo", "jazz"]
    tree = Tree(np.array([ROOT, 0, 1, 0, 0]), None)
    truth = {"rock": [], "theirs": ["rock"], "punk": ["theirs"], "emo": ["punk"], "jazz": []}
    assert known.score(tree, tags, truth) == approx(
        {"scored_tags": 4, "precision": 2 / 3, "recall": 2 / 3, "ancestor_f1": 2 / 3}
    )


def test_a_known_tree_may_hold_a_loop():
    tree = Tree(np.array([ROOT, 0]), None)
    assert known.score(tree, ["a", "b"], {"a": ["b"], "b": ["a"]})["recall"] == 0.5
