import json

import pytest

from tcm.dumps.sample import TREE_FILE, tag_count_for, write_sample
from tests.report.page import MARKUP, Page
from tests.runs import UNGATED, build, compare, stage

USERS = 1500
SETTINGS = {"tag_count_over": tag_count_for(USERS), "folds": 2}


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Its commonest tag, its own name and a stray file's hold markup, and one row is broken."""
    dump = tmp_path_factory.mktemp("dumps") / "<i>week 1"
    write_sample(dump, users=USERS, seed=0)
    users = dump / "users-001.jsonl"
    rows = [json.loads(line) for line in users.read_text("utf-8").splitlines()]
    for row in rows:
        row["tags"] = [MARKUP if tag == "音乐" else tag for tag in row["tags"] or []]
    users.write_text("\n".join([*map(json.dumps, rows), "{broken"]))
    (dump / "<u>notes.txt").write_text("Crawled on Monday")
    return dump


@pytest.fixture(scope="session")
def whole(sample, tmp_path_factory):
    root = tmp_path_factory.mktemp("whole")
    return Page(build(root, sample, known_tree=str(sample / TREE_FILE), **SETTINGS))


@pytest.fixture(scope="session")
def descriptions_only(sample, tmp_path_factory):
    """The paper's model, on one source."""
    dump = _users_with(sample, tmp_path_factory, "description", "tags")
    return Page(build(dump.parent / "workspace", dump, UNGATED, model="tcm", **SETTINGS))


@pytest.fixture(scope="session")
def tags_only(sample, tmp_path_factory):
    dump = _users_with(sample, tmp_path_factory, "tags")
    return Page(build(dump.parent / "workspace", dump, **SETTINGS))


@pytest.fixture(scope="session")
def comparison(descriptions_only):
    return _compared(descriptions_only.run)


@pytest.fixture(scope="session")
def bare_comparison(tags_only):
    return _compared(tags_only.run)


@pytest.fixture(params=["whole", "descriptions_only", "tags_only", "comparison", "bare_comparison"])
def any_page(request):
    return request.getfixturevalue(request.param)


def _users_with(sample, tmp_path_factory, *columns):
    dump = tmp_path_factory.mktemp("part") / "dump"
    dump.mkdir()
    rows = map(json.loads, (sample / "users-001.jsonl").read_text().splitlines()[:-1])
    kept = ({column: row.get(column) for column in ("user_id", *columns)} for row in rows)
    (dump / "users.jsonl").write_text("\n".join(map(json.dumps, kept)))
    return dump


def _compared(run):
    stage(run, "publish.publish")
    return Page(compare(run.workspace.root), "comparison_report")
