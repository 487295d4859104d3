import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rdflib import RDF, SKOS, Graph

from tcm.errors import TcmError
from tcm.export import export
from tcm.settings import Settings
from tcm.spreadsheet import as_spreadsheet_text

TAGS = ["音乐", "-", "=x", 'say "hi", <b>', "a\\b\nc", "50% #1", "😀"]
EVIDENCE = [{"source": "UD", "correspondence": "吉他", "contribution": 0.25}] * 2
SUGGESTIONS = [
    {"user_id": user, "rank": 1, "tag": tag, "score": 0.5, "evidence": evidence}
    for user, tag, evidence in [
        ("1000000001", "音乐", EVIDENCE),
        ("007", "=x", []),
        ("1234567890123456789", 'say "hi", <b>', []),
    ]
]
HIERARCHY = [
    {"tag": tag, "parent": parent, "depth": place + 1, "rank": place + 1, "users": 9}
    | {"entropy": 0.5, "information": 1.0, "learned": -2.0}
    for place, (tag, parent) in enumerate(zip(TAGS, [None, *TAGS], strict=False))
]


@pytest.fixture
def release(tmp_path):
    folder = tmp_path / "release [1]"
    folder.mkdir()
    pq.write_table(pa.Table.from_pylist(SUGGESTIONS), folder / "suggestions.parquet")
    pq.write_table(pa.Table.from_pylist(HIERARCHY), folder / "hierarchy.parquet")
    return folder


def exported(release, table, form):
    stream = io.BytesIO()
    export(release, Settings(), table, form, stream)
    return stream.getvalue().decode()


def test_suggestions_as_csv(release):
    text = exported(release, "suggestions", "csv")
    assert text[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(text[1:]))) == [
        ["user_id", "rank", "tag", "score", "evidence"],
        ["1000000001", "1", "音乐", "0.5", "UD 吉他 (0.25); UD 吉他 (0.25)"],
        ["'007", "1", "'=x", "0.5", ""],
        ["'1234567890123456789", "1", 'say "hi", <b>', "0.5", ""],
    ]


def test_hierarchy_as_csv(release):
    rows = list(csv.DictReader(io.StringIO(exported(release, "hierarchy", "csv")[1:])))
    shown = ["音乐", "'-", "'=x", *TAGS[3:]]
    assert [row["tag"] for row in rows] == shown
    assert [row["parent"] for row in rows] == ["", *shown[:-1]]
    assert rows[0]["learned"] == "-2"


@pytest.mark.parametrize(
    "cell",
    [
        *("=1+1", "+1", "-", "@x", "\tx", "\rx", " =x", "＝x", "'80s", "007", "123456789012"),
        *(
            "2.0",
            "1e5",
            "1-2",
            "3/4",
            "50%",
            "$5",
            "(1)",
            "9:30",
            "dec-1",
            "1 May",
            "TRUE",
            "5月1日",
        ),
    ],
)
def test_cells_that_a_spreadsheet_would_change_are_marked_as_text(cell):
    assert as_spreadsheet_text(pa.array([cell])).to_pylist() == ["'" + cell]


def test_other_cells_are_left_alone():
    cells = [
        "rock",
        "80s",
        "c++",
        "web2.0",
        "2008",
        "0",
        "90后",
        "may",
        "3d",
        "marketing2",
        "",
        None,
    ]
    assert as_spreadsheet_text(pa.array(cells)).to_pylist() == cells


@pytest.mark.parametrize(
    ("table", "rows"), [("suggestions", SUGGESTIONS), ("hierarchy", HIERARCHY)]
)
def test_json_lines_hold_the_rows_unchanged(release, table, rows):
    assert [*map(json.loads, exported(release, table, "jsonl").splitlines())] == rows


def test_rows_keep_their_order_across_batches(release):
    table = pa.Table.from_pylist(SUGGESTIONS[1:2], pq.read_schema(release / "suggestions.parquet"))
    table = table.take([0] * 250_000).set_column(1, "rank", [range(250_000)])
    pq.write_table(table, release / "suggestions.parquet", row_group_size=30_000)
    lines = exported(release, "suggestions", "csv").splitlines()[1:]
    assert [int(line.split(",")[1]) for line in lines] == list(range(250_000))
    assert exported(release, "suggestions", "jsonl").count("}\n") == 250_000


def test_rdflib_reads_the_skos_back(release):
    graph = Graph().parse(data=exported(release, "hierarchy", "skos"), format="turtle")
    label = {c: str(graph.value(c, SKOS.prefLabel)) for c in graph.subjects(RDF.type, SKOS.Concept)}
    parents = {label[concept]: label.get(graph.value(concept, SKOS.broader)) for concept in label}
    assert parents == {row["tag"]: row["parent"] for row in HIERARCHY}
    assert [label[top] for top in graph.objects(None, SKOS.hasTopConcept)] == ["音乐"]
    assert {*graph.subject_objects(SKOS.narrower)} == {
        (above, below) for below, above in graph.subject_objects(SKOS.broader)
    }


def test_a_failed_export_leaves_the_old_file(release, tmp_path):
    output = tmp_path / "out.jsonl"
    export(release, Settings(), "hierarchy", "jsonl", output)
    before = output.read_bytes()
    with pytest.raises(TcmError, match="no export of suggestions as skos"):
        export(release, Settings(), "suggestions", "skos", output)
    assert output.read_bytes() == before == exported(release, "hierarchy", "jsonl").encode()
    assert {file.name for file in tmp_path.iterdir()} == {release.name, output.name}


def test_places_that_cannot_be_written_are_refused(release):
    with pytest.raises(TcmError, match="inside the release"):
        export(release, Settings(), "hierarchy", "csv", release / "hierarchy.parquet")
    with pytest.raises(TcmError, match="does not exist"):
        export(release, Settings(), "hierarchy", "csv", release.parent / "absent" / "out.csv")
