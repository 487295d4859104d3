"""No row and no file is lost silently, and what cannot be repaired is refused."""

import gzip
import json
import os

import pyarrow as pa
import pytest

from tcm.dumps import limits
from tcm.dumps.cleaning import BAD_COUNT, BAD_TAGS, DAMAGED
from tcm.dumps.ingest import fingerprint, ingest_dump
from tcm.dumps.readers import delimited
from tcm.dumps.readers.grid import BROKEN_QUOTES, LONE_CELL, LONG_ROW
from tcm.dumps.readers.json_lines import NOT_JSON
from tcm.dumps.report import excess_rejections
from tcm.errors import TcmError
from tcm.settings import Settings
from tcm.workspace import Workspace

USERS = {"users.csv": "user_id,tags\n1,a\n"}
MANY = b"user_id,text\n" + b"".join(b"%d,%d\n" % (n, n**5) for n in range(40_000))


@pytest.mark.parametrize("block", [16, 1 << 16])
def test_bad_csv_rows_are_listed_by_line_and_cost_no_other_row(bench, monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", block)
    messages = (
        b'user_id,text\n1,"two\nlines"\n\n1,"never closed\n1,after\n,nobody\n'
        b'1,a,b\nstray\n1,caf\xff\n1,"quoted"\n1,after\n'
    )
    result = bench.merge({**USERS, "messages.csv": messages})
    assert result.messages == [("1", "after"), ("1", "quoted"), ("1", "two lines")]
    reasons = {5: BROKEN_QUOTES, 7: "no user_id", 8: LONG_ROW, 9: LONE_CELL, 10: DAMAGED}
    assert set(result.rejected) == {("messages", "messages.csv", *row) for row in reasons.items()}
    counts = {"read": 9, "kept": 3, "repeated": 1, "rejected": 5}
    assert result.report["tables"]["messages"] == counts


@pytest.mark.parametrize(
    ("encoding", "tag"),
    [("cp1252", "Motörhead"), ("cp1250", "książki"), ("cp1251", "кино"), ("big5", "電影音樂旅遊")],
)
def test_text_that_is_valid_gbk_by_chance_is_rejected_until_its_encoding_is_set(
    bench, encoding, tag
):
    files = {**USERS, "tags.csv": f"user_id,tag\n1,{tag}\n".encode(encoding)}
    assert files["tags.csv"].decode("gb18030")
    assert bench.merge(files).rejected == [("tags", "tags.csv", 2, DAMAGED)]
    assert ("1", tag.lower(), tag, 1) in bench.merge(files, encoding=encoding).tags


def test_bad_json_lines_are_listed_by_line(bench):
    lines = [
        '{"user_id": 1, "tag": "a", "count": 2.0}',
        "",
        '{"user_id": 1, "tag": ',
        '{"user_id": 1, "tag": " "}',
        '{"user_id": 1, "tag": "b", "count": 0}',
        '{"user_id": [1], "tag": "b"}',
        '{"user_id": NaN, "tag": "b"}',
        '{"user_id": 1, "tag": "A"}',
        '{"user_id": 1, "tag": ["b", "c"]}',
    ]
    result = bench.merge({"users.csv": "user_id\n1\n", "tags.jsonl": "\n".join(lines)})
    assert result.tags == [("1", "a", "A", 2)]
    assert [row[2:] for row in result.rejected] == [
        (3, NOT_JSON),
        (4, "no tag"),
        (5, BAD_COUNT),
        (6, "user_id is a list or an object"),
        (7, "no user_id"),
        (9, "tag is a list or an object"),
    ]


def with_tags(cell):
    return {"users.jsonl": [{"user_id": 1, "tags": "a"}, {"user_id": 2, "tags": cell}]}


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("['rock' \"80's\"\n 'a, b']", {"rock", "80's", "a, b"}),
        ("['rock', \"80's\"]", {"rock", "80's"}),
        ("[doge],[80后]", {"[doge]", "[80后]"}),
        ("[80后]", {"[80后]"}),
    ],
)
def test_brackets_in_a_cell_of_tags_are_a_list_or_part_of_a_tag(bench, cell, tags):
    assert {tag for user, tag, *_ in bench.merge(with_tags(cell)).tags if user == "2"} == tags


@pytest.mark.parametrize(
    "cell",
    [[{"name": "b"}], {"b": 3, "c": 1}, [["b", 3]], "[b, c]", "{b,c}", "{'b'}", r'["b\ud83d"]'],
)
def test_a_cell_of_tags_in_another_shape_is_rejected(bench, cell):
    result = bench.merge(with_tags(cell))
    assert result.tags == [("1", "a", "a", 1)]
    assert result.rejected == [("users", "users.jsonl", 2, BAD_TAGS)]


def test_a_record_of_a_json_document_is_listed_by_its_line(bench):
    follows = '[\n{"follower_id": 1,\n "followee_id": 2},\n{"follower_id": 1}\n]'
    result = bench.merge({**USERS, "follows.json": follows})
    assert result.rejected == [("follows", "follows.json", 4, "no followee_id")]


def test_text_that_names_a_column_is_no_header(bench):
    result = bench.merge({"users.csv": "user_id,description,tags\n1,user_id,a\n2,hi,b\n"})
    assert result.users == [("1", "user id"), ("2", "hi")]


def test_a_message_is_told_by_its_id_or_else_by_its_text(bench):
    messages = "user_id,message_id,text\n1,a,old\n1,a,edited\n1,b,edited\n1,,same\n1,,same\n"
    result = bench.merge({**USERS, "messages.csv": messages})
    assert result.messages == [("1", "edited"), ("1", "edited"), ("1", "same")]


def test_the_share_of_rejected_rows_is_held_against_the_setting(bench):
    _, report = bench.ingest({"users.csv": "user_id,tags\n1,a\n2,a\n3,a\n,a\n"})
    assert excess_rejections(report, Settings(max_rejected_share=0.25)) == []
    (sentence,) = excess_rejections(report, Settings(max_rejected_share=0.2))
    assert "1 of 4 rows of users" in sentence
    assert "users.csv line 5: no user_id" in sentence


def test_files_that_are_not_read_are_named(bench):
    others = {
        "a/photo.jpg": b"\xff",
        "edges.csv": "a,b\n",
        "follows/notes.txt": "hi",
        "tags.csv": "",
        "tags.jsonl": "",
        "tags.txt.gz": gzip.compress(b""),
    }
    _, report = bench.ingest(
        {**USERS, **others, "_SUCCESS": "", ".DS_Store": "", "~$users.xlsx": ""}
    )
    assert [entry["file"] for entry in report["unrecognised"]] == list(others)
    assert "edges.csv" in report["notices"][0]


def test_a_workspace_inside_the_dump_is_passed_over(bench, tmp_path):
    dump = bench.write({**USERS, "workspace/inbox/other/users.csv": "user_id\n2\n"})
    Workspace(dump / "workspace").create()
    ingest_dump(dump, tmp_path, Settings(threads=1))
    assert bench.rows(tmp_path, "users") == [("1", None)]


def test_an_object_that_holds_a_column_is_not_called_unused(bench):
    files = {"messages.jsonl": [{"author": {"id": 1, "age": 3}, "text": "hello"}]}
    _, report = bench.ingest(files, columns={"messages.user_id": "author.id"})
    assert report["formats"][0]["unused_columns"] == ["author.age"]


def test_unused_columns_are_named(bench):
    _, report = bench.ingest({"users.csv": "user_id,bio\n1,hello\n"})
    assert report["formats"][0]["unused_columns"] == ["bio"]


def nested(depth):
    return '{"user_id": 1, "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def cut(content):
    return content[: len(content) * 9 // 10]


ZEROED = "".join(f"1,47500000000001{n}0,post {n}\n" for n in range(6))
REFUSALS = {
    "exponent": ("follows.csv", "follower_id,followee_id\n1,2\n4.75E+15,2\n", "line 3 .* as text"),
    "float": ("users.jsonl", '{"user_id": 4.75e15}', "rounded the ids"),
    "zeroed": ("messages.csv", f"user_id,message_id,text\n{ZEROED}", "message_id 4750000000000100"),
    "title": ("tags.csv", "1,rock\nuser_id,tag\n2,pop\n", "line 2.* Remove the lines above"),
    "column": ("tags.csv", "uid;tag\n1;a\n", "user_id is missing.*'uid', 'tag'.*tags.user_id ="),
    "no header": ("deleted_users.txt", "1\n2\n", "user_id is missing"),
    "twice": ("tags.csv", "user_id,tag,Tag\n1,a,b\n", "two columns are named 'tag'"),
    "gzip": ("messages.csv.gz", cut(gzip.compress(MANY)), "truncated.* Copy it again"),
    "zstd": ("messages.csv.zst", cut(pa.compress(MANY, "zstd", asbytes=True)), "truncated"),
    "parquet": ("users.parquet", b"PAR1 and no more", "truncated"),
    "xlsx": ("users.xlsx", b"PK\x03\x04 and no more", "truncated"),
    "document": ("11.json", '{"user": {"id": 11},\n"weibo": [{"id": 1,', "truncated.* line 2"),
    "field": ("messages.csv", "user_id,text\n1," + "a" * 1_000_001, "line 2 .* 1,000,000"),
    "record": ("users.csv", "user_id\n" + "1" * 17_000_000, "16,000,000"),
    "nested line": ("users.jsonl", f"{nested(2)}\n{nested(65)}", "line 2 .* 64 levels"),
    "nested document": ("users.json", f"[{nested(100_000)}]", "64 levels"),
}


@pytest.mark.parametrize(("file", "content", "message"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_give_the_file_the_cause_and_the_remedy(bench, file, content, message):
    with pytest.raises(TcmError, match=f"{file}: .*{message}"):
        bench.ingest({file: content})


def test_input_at_the_limits_is_read(bench):
    tags = [str(n) for n in range(limits.TAGS_A_USER)]
    user = {"user_id": 2, "description": "[" * limits.FIELD_CHARACTERS, "tags": tags}
    _, report = bench.ingest({"users.jsonl": f"{nested(limits.NESTING)}\n{json.dumps(user)}"})
    assert report["tables"]["users"]["kept"] == 2
    with pytest.raises(TcmError, match=r"'2' has 10,001 tags"):
        bench.ingest({"users.jsonl": [{**user, "tags": [*tags, "more"]}]})


@pytest.mark.parametrize(
    ("files", "changes", "message"),
    [
        ({"crawl.zip": b"PK"}, {}, "No table was recognised in it: crawl.zip"),
        ({"users.csv": "user_id\n1\n"}, {}, "no tags in any dump"),
        ({"tags.csv": "user_id,tag\n1,a\n"}, {}, "no users"),
        ({"users.csv": "user_id\n01\n", "tags.csv": "user_id,tag\n1,a\n"}, {}, "ids in the same"),
        (USERS, {"encoding": "gkb"}, "Unknown encoding"),
        (USERS, {"encoding": "utf-16"}, "users.csv: it is not utf-16"),
        (USERS, {"columns": {"user.tags": "x"}}, "Did you mean 'users.tags'"),
    ],
)
def test_a_dump_that_cannot_serve_is_refused(bench, files, changes, message):
    with pytest.raises(TcmError, match=message):
        bench.merge(files, **changes)


def test_the_fingerprint_follows_the_files_and_the_settings_for_reading(bench):
    dump = bench.write(USERS)
    first = fingerprint(dump, Settings())
    (dump / "_SUCCESS").touch()
    assert fingerprint(dump, Settings(top=3)) == first
    assert fingerprint(dump, Settings(encoding="gbk")) != first
    os.utime(dump / "users.csv", (0, 0))
    assert fingerprint(dump, Settings()) != first


def test_a_real_dump_is_read_whole_at_any_thread_count(bench, real_data, tmp_path):
    messages = []
    for threads in (1, 2):
        out = tmp_path / str(threads)
        report = ingest_dump(real_data / "lastfm-users", out, Settings(threads=threads))
        messages.append(bench.rows(out, "messages"))
    assert messages[0] == messages[1]
    assert [rows["read"] for rows in report["tables"].values()] == [1892, 35816, 92834, 25434, 0]
    assert report["rejections"] == []
