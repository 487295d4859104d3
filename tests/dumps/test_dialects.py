"""Every ordinary way of writing a dump gives the tables of its clean twin."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tcm.dumps.readers import delimited, json_lines
from tcm.dumps.text import fold_tag, words_of

LONG = "9223372036854775809"
TABLES = {
    "users": [
        ["user_id", "description"],
        ["007", "我喜欢摄影, and; coffee"],
        [LONG, 'say "hi"'],
        ["7", ""],
    ],
    "tags": [
        ["user_id", "tag"],
        *(["007", tag] for tag in ("NA", "null", "80后", "摄影")),
        *([LONG, tag] for tag in ("c++", "2012", "Earth, Wind & Fire")),
    ],
    "messages": [["user_id", "text"], ["007", "第一行\nsecond line"], ["7", "今天天气很好"]],
    "follows": [["follower_id", "followee_id"], ["7", "007"], ["007", LONG]],
}
CLEAN = (
    [("007", "我 喜欢 摄影 and coffee"), ("7", ""), (LONG, "say hi")],
    [
        ("007", "80后", "80后", 1),
        ("007", "na", "NA", 1),
        ("007", "null", "null", 1),
        ("007", "摄影", "摄影", 1),
        (LONG, "2012", "2012", 1),
        (LONG, "c++", "c++", 1),
        (LONG, "earth, wind & fire", "Earth, Wind & Fire", 1),
    ],
    [("007", "第一行 second line"), ("7", "今天天气 很 好")],
    [("007", LONG), ("7", "007")],
)


def as_csv(rows, encoding="utf-8", ending="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue().replace("\n", ending).encode(encoding)


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_lines(rows, encoding="utf-8", ending="\n"):
    lines = [json.dumps(record, ensure_ascii=False) + ending for record in records(rows)]
    return "".join(lines).encode(encoding)


def as_parquet(rows):
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records(rows)), sink)
    return sink.getvalue()


def as_workbook(**sheets):
    workbook, sink = Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    workbook.save(sink)
    return sink.getvalue()


def packed(content, compression):
    return pa.compress(content, compression, asbytes=True)


def with_ids(rows, change):
    is_id = [name.endswith("_id") for name in rows[0]]
    body = [[change(c) if i else c for c, i in zip(row, is_id, strict=True)] for row in rows[1:]]
    return [rows[0], *body]


def number(id_):
    return id_ if id_.startswith("0") else int(id_)


def shouted(rows):
    return [[f" {name.upper().replace('_', ' ')} " for name in rows[0]], *rows[1:]]


def backwards(rows):
    return [row[::-1] for row in rows]


FORMS = {
    "csv": (".csv", as_csv),
    "gbk": (".csv", lambda rows: as_csv(rows, "gbk")),
    "bom": (".csv", lambda rows: as_csv(rows, "utf-8-sig")),
    "utf-16": (".txt", lambda rows: as_csv(rows, "utf-16", "\r\n", delimiter="\t")),
    "utf-16 with no bom": (".csv", lambda rows: as_csv(rows, "utf-16-be")),
    "semicolons": (".CSV", lambda rows: as_csv(rows, delimiter=";")),
    "tabs": (".tsv", lambda rows: as_csv(rows, delimiter="\t")),
    "carriage returns": (".csv", lambda rows: as_csv(rows, ending="\r")),
    "all quoted": (".csv", lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL)),
    "other header": (".csv", lambda rows: as_csv(backwards(shouted(rows)))),
    "repeated header": (".csv", lambda rows: as_csv(rows, "utf-8-sig") * 2),
    "header moves": (".csv", lambda rows: as_csv([*rows[:2], *backwards([rows[0], *rows[2:]])])),
    "extra columns": (".csv", lambda rows: as_csv([["x", *row, "y"] for row in rows])),
    "final separator": (".csv", lambda rows: as_csv([rows[0], *([*r, ""] for r in rows[1:])])),
    "empty rows": (".csv", lambda rows: as_csv([[], *rows[:2], ["", " "], [], *rows[2:], []])),
    "title": (".csv", lambda rows: b"sep=;\nExport of May\n\n" + as_csv(rows, delimiter=";")),
    "ids with a tab": (".csv", lambda rows: as_csv(with_ids(rows, "{}\t".format))),
    "ids as formulas": (".csv", lambda rows: as_csv(with_ids(rows, '="{}"'.format))),
    "gzip": (".csv.gz", lambda rows: packed(as_csv(rows, "gbk"), "gzip")),
    "zstd": ("-001.jsonl.zst", lambda rows: packed(as_lines(rows), "zstd")),
    "lines": (".jsonl", as_lines),
    "lines from windows": (".json", lambda rows: as_lines(shouted(rows), "gbk", "\r\n\r\n")),
    "ids as numbers": (".ndjson", lambda rows: as_lines(with_ids(rows, number))),
    "json list": (".json", lambda rows: json.dumps(records(with_ids(rows, number)), indent=1)),
    "wrapped list": (".json", lambda rows: json.dumps({"total": 2, "data": records(rows)})),
    "parquet": ("/part-0.parquet", lambda rows: as_parquet(shouted(rows))),
    "xlsx": (".xlsx", lambda rows: as_workbook(Notes=[["hello"]], Data=[["Title"], [], *rows])),
}


@pytest.mark.parametrize(("suffix", "write"), FORMS.values(), ids=FORMS)
def test_a_form_gives_the_clean_tables(bench, suffix, write):
    result = bench.merge({table + suffix: write(rows) for table, rows in TABLES.items()})
    assert result.tables == CLEAN
    assert result.rejected == []


def test_a_workbook_may_hold_a_table_on_each_sheet(bench):
    assert bench.merge({"crawl.xlsx": as_workbook(**TABLES)}).tables == CLEAN


def test_a_json_document_may_hold_a_list_for_each_table(bench):
    document = {table: records(rows) for table, rows in TABLES.items()}
    assert bench.merge({"crawl.json": document}).tables == CLEAN


def test_ids_match_across_types(bench):
    result = bench.merge(
        {
            "users.parquet": as_parquet([["user_id"], [12345678901.0], [5.0]]),
            "tags.xlsx": as_workbook(Sheet1=[["user_id", "tag", "count"], [12345678901, 2012, 3]]),
            "follows.jsonl": [{"follower_id": {"$numberLong": "5"}, "followee_id": 12345678901}],
        }
    )
    assert result.tags == [("12345678901", "2012", "2012", 3)]
    assert result.follows == [("5", "12345678901")]


@pytest.mark.parametrize(
    "files",
    [
        {"users.csv": 'user_id,tags\n1,"Rock, 摄影;c++"\n'},
        {"users.csv": "user_id,tags\n1,Rock，摄影、c++；\n"},
        {"users.csv": "user_id,tags\n1,\"['Rock', '摄影', 'c++']\"\n"},
        {"users.jsonl": [{"user_id": 1, "tags": ["Rock", "摄影，c++", None], "follows": [2]}]},
        {"users.parquet": as_parquet([["user_id", "tags"], [1, ["Rock", "摄影", "c++"]]])},
        {"users.csv": "user_id\n1\n", "tags.csv": "user_id,tag\n1,Rock，摄影\n1,c++\n"},
        {"users.csv": "user_id\n1\n", "tags.csv": "user_id,tags\n1,Rock;摄影\n1,c++\n"},
    ],
)
def test_joined_and_listed_tags_split(bench, files):
    assert [row[2] for row in bench.merge(files).tags] == ["c++", "Rock", "摄影"]


def test_counts_as_spreadsheets_write_them(bench):
    counts = ["1200", "1,200", "1.200", "1 200", "1.2E+03", "１２００", "1200,00", " 1200.0"]
    rows = [["user_id", "tag", "count"], *([1, n, count] for n, count in enumerate(counts))]
    result = bench.merge({"users.csv": "user_id\n1\n", "tags.csv": as_csv(rows)})
    assert [row[3] for row in result.tags] == [1200] * len(counts)


def test_a_tag_is_shown_on_one_line_without_control_characters(bench):
    result = bench.merge({"users.jsonl": [{"user_id": 1, "tags": ["Hip\nHop\x00\u200b"]}]})
    assert result.tags == [("1", "hip hop", "Hip Hop", 1)]


def test_the_settings_name_other_columns(bench):
    files = {
        "users.csv": "uid,简介,labels\n1,hello,a\n",
        "messages.jsonl": [{"author": {"id": 1}, "text": "hi"}],
    }
    columns = {
        "users": {"user_id": "uid", "description": "简介", "tags": "labels"},
        "messages": {"user_id": "author.id"},
    }
    result = bench.merge(files, columns=columns)
    assert result.tables[:3] == ([("1", "hello")], [("1", "a", "a", 1)], [("1", "hi")])


def test_gbk_is_found_after_a_long_start_in_ascii(bench):
    rows = [["user_id", "tags"], *([n, "rock"] for n in range(5000)), ["x", "摄影，旅行，美食"]]
    assert ("x", "摄影", "摄影", 1) in bench.merge({"users.csv": as_csv(rows, "gbk")}).tags


def test_a_key_may_first_come_late(bench, monkeypatch):
    monkeypatch.setattr(json_lines, "_HEAD_CHARACTERS", 20)
    users = [*({"user_id": n} for n in range(9)), {"user_id": "x", "tags": ["a"]}]
    assert bench.merge({"users.jsonl": users}).tags == [("x", "a", "a", 1)]


def test_tab_separated_text_needs_no_quoting(bench):
    result = bench.merge({"users.tsv": 'user_id\tdescription\ttags\n1\t"Hi" she said\ta\n'})
    assert result.users == [("1", "hi she said")]


IDS = st.from_regex(r"[0-9]{0,18}[1-9]", fullmatch=True)
TEXTS = st.lists(st.sampled_from([*"ab ,;\t\n\"'\\|{[", "摄影", "天气", "null", "NA"])).map("".join)
TAGS = st.sampled_from(["NA", "null", "80后", "C++", "2012", "a, b", "x;y", 'the "best"', "[x]"])


@settings(max_examples=60)
@given(
    st.dictionaries(IDS, st.tuples(TEXTS, st.sets(TAGS, min_size=1)), min_size=1, max_size=6),
    st.sampled_from([",", ";", "\t", "lines", "parquet"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([list, shouted, backwards]),
    st.sampled_from([64, 1 << 16]),
)
def test_random_tables_in_random_dialects_read_back(
    bench, users, kind, encoding, ending, reshape, block
):
    def written(table, rows):
        if kind == "parquet":
            return {f"{table}.parquet": as_parquet(reshape(rows))}
        if kind == "lines":
            return {f"{table}.jsonl": as_lines(reshape(rows), encoding, ending)}
        return {f"{table}.csv": as_csv(reshape(rows), encoding, ending, delimiter=kind)}

    texts = [[user, text] for user, (text, _) in users.items()]
    tags = [[user, tag] for user, (_, own) in users.items() for tag in sorted(own)]
    files = written("users", [["user_id", "description"], *texts])
    files |= written("tags", [["user_id", "tag"], *tags])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_BLOCK_CHARACTERS", block)
        patch.setattr(json_lines, "_BLOCK_CHARACTERS", block)
        result = bench.merge(files)
    assert set(result.users) == {(user, " ".join(words_of(text))) for user, text in texts}
    assert set(result.tags) == {(user, fold_tag(tag), tag, 1) for user, tag in tags}
    assert result.rejected == []
