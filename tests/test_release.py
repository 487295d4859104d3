import json
from dataclasses import asdict

import pyarrow.parquet as pq
import pytest

import tcm
from tcm.cli.main import main
from tcm.dumps.sample import tag_count_for, write_sample
from tests.runs import build, stage

pytestmark = pytest.mark.xdist_group("release")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("release")
    write_sample(root / "dump", 1500, 0)
    settings = {"tag_count_over": tag_count_for(1500), "folds": 2, "blocked_tags": ["ROCK"]}
    run = build(root / "workspace", root / "dump", **settings)
    stage(run, "report.report")
    stage(run, "publish.publish")
    return root / "workspace"


def test_live_answers_equal_the_published_file(workspace):
    published = {}
    for row in pq.read_table(workspace / "current" / "suggestions.parquet").to_pylist():
        assert row.pop("rank") == len(published.setdefault(row["user_id"], [])) + 1
        published[row.pop("user_id")].append(row)
    answers = tcm.load(workspace).suggest_many(tcm.Query(user) for user in published)
    assert [[asdict(s) for s in a.suggestions] for a in answers] == list(published.values())
    everything = [row for rows in published.values() for row in rows]
    assert all(row["evidence"] and row["tag"] != "Rock" for row in everything)


def test_a_new_user_with_a_crawled_users_text_gets_the_same_answer(workspace):
    release = tcm.load(workspace)
    with (workspace.parent / "dump" / "users-001.jsonl").open(encoding="utf-8") as lines:
        crawled = [(user, release.user(user["user_id"])) for user in map(json.loads, lines)]
    with (workspace.parent / "dump" / "messages-001.jsonl").open(encoding="utf-8") as lines:
        posts = list(map(json.loads, lines))
    user = next(
        u for u, known in crawled if u.get("description") and not known.follows + known.followers
    )
    messages = [post["text"] for post in posts if post["user_id"] == user["user_id"]]
    new = release.suggest(
        description=user["description"], messages=messages, tags=user.get("tags") or ()
    )
    assert new.suggestions == release.suggest(user["user_id"]).suggestions != []


def test_unknown_things_are_reported(workspace):
    release = tcm.load(workspace)
    answer = release.suggest(follows=["nobody"], tags="Technolgy")
    assert (answer.suggestions, answer.unknown_ids) == ([], ["nobody"])
    assert answer.unknown_tags["Technolgy"][0] == "Technology"
    assert "known to the model" in answer.reason
    assert "nothing to go on" in release.suggest(description=" ").reason
    with pytest.raises(tcm.NotFoundError, match="no user 'nobody'"):
        release.suggest("nobody")
    with pytest.raises(tcm.TcmError, match="top must be from 1 to 100"):
        release.suggest(description="guitar", top=0)
    with pytest.raises(tcm.NotFoundError, match="no release yet"):
        tcm.load(workspace / "elsewhere")


def test_the_command_prints_the_same_answer(workspace, capsys):
    options = ["--description", "吉他 guitar", "--tag", "cats", "--top", "3", "--json"]
    assert not main(["suggest", "--workspace", str(workspace), *options])
    answer = tcm.load(workspace).suggest(description="吉他 guitar", tags=["Cats"], top=3)
    assert json.loads(capsys.readouterr().out) == asdict(answer)
    assert len(answer.suggestions) == 3
