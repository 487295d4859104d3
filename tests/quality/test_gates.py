"""Each gate passes a sound run, and names the check and the rows when its input is damaged."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tcm.corpus.sources import BY_NAME
from tcm.dumps.ingest import ingest_dump
from tcm.dumps.sample import write_sample
from tcm.errors import GateError
from tcm.pipeline import gates
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.run import Run
from tcm.settings import Settings
from tests.runs import UNGATED, build

SETTINGS = {"tag_count_over": 15, "model": "tcm", "folds": 2, "sweeps": 3}
GATES = ["tables", "filter", "weights", "model", "suggestions", "tree", "metrics"]
SUGGESTIONS = "collect_suggestions/release/suggestions"
TREE = "build_tree/release/hierarchy"
METRICS = "summarise/release/metrics"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    root = tmp_path_factory.mktemp("sound")
    write_sample(root / "dump", 600)
    return build(root / "workspace", root / "dump", UNGATED, **SETTINGS)


@pytest.fixture
def run(sound, tmp_path):
    return Run(shutil.copytree(sound.folder, tmp_path / "run"), sound.settings)


def passed(gate, run, **changes):
    run = replace(run, settings=run.settings.updated(changes))
    return getattr(gates, f"gate_{gate}")(run, run.folder)


def refusal(gate, run, **changes):
    with pytest.raises(GateError) as error:
        passed(gate, run, **changes)
    return str(error.value)


def rewrite(run, table, damage):
    file = run.folder / f"{table}.parquet"
    damage(pd.read_parquet(file)).to_parquet(file, index=False)


def with_first(row=0, **values):
    def damage(frame):
        for column, value in values.items():
            frame.loc[row, column] = value(frame) if callable(value) else value
        return frame

    return damage


def doubled(frame):
    return pd.concat([frame, frame.head(1)])


def all_but_last(frame):
    return frame[:-1]


def emptied(frame):
    return frame.assign(words="")


@pytest.mark.parametrize("gate", GATES)
def test_a_sound_run_passes(sound, gate):
    checks = json.loads(json.dumps(passed(gate, sound)))["checks"]
    assert {check["passed"] for check in checks} == {True}


DAMAGES = [
    ("tables", "merge/users", doubled, "an id of their own", "times=2"),
    ("tables", "merge/users", with_first(user_id=""), "an id of their own", "user_id=''"),
    ("tables", "merge/tags", doubled, "each tag once", "times=2"),
    ("tables", "merge/tags", with_first(count=0), "count of 1 or more", "lowest_count=0"),
    (
        "tables",
        "merge/tags",
        with_first(user_id="ghost"),
        "a known user",
        "'tags', user_id='ghost'",
    ),
    ("tables", "merge/messages", with_first(user_id="ghost"), "a known user", "'messages'"),
    ("tables", "merge/follows", doubled, "different users, once", "times=2"),
    ("tables", "merge/follows", with_first(follower_id="me", followee_id="me"), "follow", "'me'"),
    ("tables", "merge/follows", with_first(follower_id="me", followee_id=None), "follow", "'me'"),
    ("filter", "merge/users", emptied, "complete profile", "lacks='description'"),
    ("filter", "merge/messages", emptied, "complete profile", "lacks='messages'"),
    ("filter", "merge/follows", lambda f: f.head(1), "complete profile", "lacks='follows'"),
    ("filter", "filter_users/kept_users", doubled, "listed once", "times=2"),
    ("filter", "filter_users/kept_tags", lambda f: f.head(1), "one kept", "kept_tag_total=0"),
    ("filter", "filter_users/kept_tags", with_first(tag="unused"), "has a kept user", "'unused'"),
    ("model", "train/counts", with_first(assigned=1), "conserves", "assigned=1,"),
    ("model", "train/counts", all_but_last, "saw each tag occurrence", "trained_on="),
    ("suggestions", SUGGESTIONS, lambda f: f.head(0), "Somebody", "suggestions=0"),
    ("suggestions", SUGGESTIONS, with_first(user_id="ghost"), "a known user", "'ghost'"),
    ("suggestions", SUGGESTIONS, doubled, "a known user, once", "lists=2"),
    ("suggestions", SUGGESTIONS, lambda f: f[1:], "Ranks count from 1", "rank=2"),
    ("suggestions", SUGGESTIONS, with_first(1, score=1.0), "never rise", "rank=2, score=1"),
    ("suggestions", SUGGESTIONS, with_first(score=np.nan), "from 0 to 1", "score=nan"),
    ("suggestions", SUGGESTIONS, with_first(score=1.5), "from 0 to 1", "score=1.5"),
    ("suggestions", SUGGESTIONS, with_first(tag="unused"), "is kept", "'unused'"),
    ("suggestions", SUGGESTIONS, with_first(tag=lambda f: f.tag[1]), "twice", "suggested=2"),
    ("suggestions", "merge/tags", lambda f: f.assign(tag="travel"), "they have", "is_owned=True"),
    ("tree", TREE, doubled, "each kept tag once", "times_in_tree=2"),
    ("tree", TREE, all_but_last, "each kept tag once", "times_in_tree=0"),
    ("tree", TREE, with_first(tag="unused"), "no other", "'unused', times_kept=0"),
    ("tree", TREE, with_first(parent="unused"), "under a parent", "parent='unused'"),
    ("tree", TREE, with_first(parent=lambda f: f.tag[0]), "under a parent", "gap=0"),
    ("metrics", METRICS, with_first(precision=1.5), "from 0 to 1", "precision=1.5"),
    ("metrics", METRICS, with_first(f=np.nan), "from 0 to 1", "f=nan"),
    ("metrics", METRICS, doubled, "one figure", "times=2"),
    ("metrics", METRICS, lambda f: f[f.method != "popular"], "one figure", "method='popular'"),
]


@pytest.mark.parametrize(("gate", "table", "damage", "check", "row"), DAMAGES)
def test_a_damaged_table_is_refused(run, gate, table, damage, check, row):
    rewrite(run, table, damage)
    failures = refusal(gate, run).split("Failed: ")[1:]
    assert any(check in failure.splitlines()[0] and row in failure for failure in failures)


@pytest.mark.parametrize(
    ("gate", "changes", "expected"),
    [
        ("filter", {"user_tags_over": 3}, "tag_total=3"),
        ("filter", {"tag_count_over": 16}, "crawl_users=16"),
        ("suggestions", {"top": 9}, "rank=10"),
        ("suggestions", {"blocked_tags": ["TRAVEL"]}, "tag='Travel'"),
    ],
)
def test_output_that_breaks_a_setting_is_refused(sound, gate, changes, expected):
    assert expected in refusal(gate, sound, **changes)


@pytest.mark.parametrize(("damage", "check"), [(1 << 31, "sum to 1"), (0, "known correspondence")])
def test_a_damaged_weight_is_refused_by_source_and_user(run, damage, check):
    weights = whole_split(run).weights(BY_NAME["NT"]).rows
    entries = np.load(run.output("weigh_sources") / "packed/NT/rows.entries.npy", mmap_mode="r+")
    entries[-1] = entries[-1] ^ damage if damage else entries[-1] | weights.mask
    _, failure, row = refusal("weights", run).splitlines()
    assert failure.startswith('Failed: "NT: ')
    assert check in failure
    assert row.startswith("  user_id='1000000")


@pytest.mark.parametrize("weights", [{"UM": 0.5, "UD": 0.4}, {"UM": 1.5, "UD": -0.5}])
def test_source_weights_must_be_a_distribution(run, weights):
    summary = run.output("validate_sources") / "summary.json"
    summary.write_text(json.dumps({"source_weights": weights}))
    assert "Pr(s)" in refusal("model", run)


def test_a_model_of_tags_alone_needs_no_source_weights(run):
    (run.output("validate_sources") / "summary.json").write_text('{"source_weights": {}}')
    assert len(passed("model", run)["checks"]) == 2


def judged(tmp_path, model, f10, popular=0.2):
    """The metrics gate on five folds. The model answers half of the users, and has `f10` there."""
    (tmp_path / METRICS).parent.mkdir(parents=True)
    for table, share in {METRICS: 0.5, "summarise/answered": 1}.items():
        figures = {model: np.multiply(f10, share), "popular": [popular] * 5}
        rows = [
            {"method": method, "fold": fold, "m": m, "precision": f, "recall": f, "f": f}
            for method, folds in figures.items()
            for fold, f in enumerate(folds)
            for m in range(1, 11)
        ]
        pd.DataFrame(rows).to_parquet(tmp_path / f"{table}.parquet")
    return passed("metrics", Run(tmp_path, Settings(model=model)))["notices"]


CLEARLY_WORSE = [0.10, 0.12, 0.11, 0.11, 0.11]


def test_a_model_clearly_worse_than_the_commonest_tags_is_refused(tmp_path):
    with pytest.raises(GateError, match=r"clearly worse.*\n.*f10=0.11, commonest_tags_f10=0.2"):
        judged(tmp_path, "tcm-plus", CLEARLY_WORSE)


@pytest.mark.parametrize(
    ("model", "f10"),
    [
        ("tcm", CLEARLY_WORSE),
        ("tcm-plus", [0.15, 0.21, 0.17, 0.22, 0.16]),
        ("tcm-plus", [0.198] * 5),
    ],
    ids=["the paper's model", "noise", "a certain but negligible loss"],
)
def test_a_notice_is_all_that_follows_from(tmp_path, model, f10):
    (notice,) = judged(tmp_path, model, f10)
    assert notice.startswith(f"{model} has F@10 {np.mean(f10):.3f}, below the 0.200")


def test_a_model_is_judged_only_on_the_users_it_answers(tmp_path):
    assert judged(tmp_path / "some", "tcm-plus", [0.3] * 5) == []
    assert judged(tmp_path / "none", "tcm-plus", [0] * 5, popular=0) == []


@pytest.fixture
def ingested(tmp_path):
    """A dump with 2 bad rows in 20."""
    dump, out = tmp_path / "dump", tmp_path / "ingested"
    for folder in (dump, out):
        folder.mkdir()
    rows = ["user_id,tags", *(f"{user},rock" for user in range(18)), ",jazz", ",folk"]
    (dump / "users.csv").write_text("\n".join(rows))
    ingest_dump(dump, out, Settings())
    return out


def test_a_dump_passes_up_to_the_stated_share_of_rejected_rows(ingested):
    assert gates.gate_dump(ingested, Settings(max_rejected_share=0.1))["checks"]
    with pytest.raises(GateError, match=r"(?s)over 5% .*table='users'.*rejected=2.*users\.csv"):
        gates.gate_dump(ingested, Settings())


def test_a_dump_whose_rows_do_not_add_up_is_refused(ingested):
    report = json.loads((ingested / "report.json").read_text("utf-8"))
    report["tables"]["users"]["kept"] -= 1
    (ingested / "report.json").write_text(json.dumps(report))
    with pytest.raises(GateError, match=r"read=20.*accounted=19"):
        gates.gate_dump(ingested, Settings(max_rejected_share=1))
