import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

FIRST = {
    "users.csv": "user_id,description,tags\n1,old,a;b\n2,two,a\n3,three,c\n",
    "messages.csv": "user_id,message_id,text\n1,m1,first\n2,m2,second\n9,m3,stranger\n",
    "follows.csv": "follower_id,followee_id\n1,2\n1,3\n2,1\n2,2\n3,9\n",
}


def first_user(result):
    return result.users[0][1], [tag for user, tag, _, _ in result.tags if user == "1"]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"users.csv": "user_id,description,tags\n1,new,c\n"}, ("new", ["c"])),
        ({"users.csv": "user_id,description,tags\n1,,\n"}, ("", [])),
        ({"users.csv": "user_id\n1\n"}, ("old", ["a", "b"])),
        ({"users.jsonl": [{"user_id": 1, "tags": None}]}, ("old", [])),
        ({"users.jsonl": [{"user_id": 1}, {"user_id": 2, "tags": []}]}, ("old", ["a", "b"])),
        ({"tags.csv": "user_id,tag\n1,d\n"}, ("old", ["d"])),
        ({"Users.json": [{"_id": "1"}]}, ("", [])),
    ],
)
def test_a_later_dump_replaces_what_it_has(bench, later, expected):
    assert first_user(bench.merge(FIRST, later)) == expected


def test_what_merging_leaves_out_is_counted(bench):
    summary = bench.merge(FIRST).summary
    assert summary["tables"] == {"users": 3, "tags": 4, "messages": 2, "follows": 4}
    assert summary["unknown_user_rows"] == {"tags": 0, "messages": 1}
    assert summary["self_follows"] == 1


def test_a_list_of_fans_adds_edges_and_replaces_no_list(bench):
    fans = [{"follower_id": followed, "fan_info": {"_id": "1"}} for followed in ("2", "4")]
    follows = bench.merge(FIRST, {"fan.jsonl": fans}).follows
    assert [edge[1] for edge in follows if edge[0] == "1"] == ["2", "3", "4"]


def test_messages_accumulate_as_far_back_as_the_setting_says(bench):
    later = {"messages.csv": "user_id,message_id,text\n1,m1,edited\n1,m4,new\n"}
    assert bench.merge(FIRST, later).messages == [("1", "edited"), ("1", "new"), ("2", "second")]
    assert bench.merge(FIRST, later, message_dumps=1).messages == [("1", "edited"), ("1", "new")]


def test_a_deleted_user_is_gone_whatever_the_order_of_dumps(bench):
    deletion = {"deleted_users.csv": "user_id\n2\n"}
    record = bench.ingest(deletion)[0] / "deleted_users.parquet"
    for result in (bench.merge(deletion, FIRST), bench.merge(FIRST, deleted=[record])):
        assert [user for user, _ in result.users] == ["1", "3"]
        assert {row[0] for row in result.tags + result.messages} == {"1", "3"}
        assert result.follows == [("1", "3"), ("3", "9")]


IDS = st.sampled_from("1234")
PROFILES = st.fixed_dictionaries(
    {"user_id": IDS},
    optional={"description": st.sampled_from(["", "x", "y"]), "tags": st.lists(IDS, max_size=2)},
)
DUMPS = st.tuples(st.lists(PROFILES, min_size=1), st.lists(st.tuples(IDS, IDS), min_size=1))


@settings(max_examples=15)
@given(st.lists(DUMPS, min_size=1, max_size=3))
def test_merging_agrees_with_updating_dictionaries(bench, dumps):
    profiles, lists = {"0": {"tags": ["a"]}}, {}
    files = [{"users.csv": "user_id,tags\n0,a\n"}]
    for users, edges in dumps:
        for user in users:
            profiles.setdefault(user["user_id"], {}).update(user)
        lists |= {a: {c for b, c in edges if b == a} for a, _ in edges}
        follows = [{"follower_id": a, "followee_id": b} for a, b in edges]
        files.append({"users.jsonl": users, "follows.jsonl": follows})
    result = bench.merge(*files)
    assert result.users == sorted((id_, p.get("description", "")) for id_, p in profiles.items())
    tags = {(id_, tag) for id_, profile in profiles.items() for tag in profile.get("tags", [])}
    assert [row[:2] for row in result.tags] == sorted(tags)
    assert result.follows == sorted((a, b) for a in lists for b in lists[a] if a != b)
