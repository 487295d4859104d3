import os
import shutil

import pyarrow.parquet as pq
import pytest

from tcm.cli.main import main
from tcm.errors import TcmError
from tcm.pipeline.ledger import Ledger
from tcm.pipeline.plan import NothingToDoError


def names(workspace):
    return [dump["name"] for dump in Ledger.read(workspace).dumps]


def merged_users(operator, *dumps):
    run = operator.plan("build", *dumps)
    operator.stage(run, "merge.merge")
    return sorted(pq.read_table(run.output("merge") / "users.parquet")["user_id"].to_pylist())


def forget(workspace, dump):
    return main(["forget", str(dump), "--workspace", str(workspace.root)])


def test_dumps_stand_in_order_of_arrival_then_of_name(operator, workspace):
    operator.drop("week-10")
    operator.drop("week-9")
    operator.ingest()
    operator.drop("week-1")
    operator.ingest()
    assert names(workspace) == ["week-9", "week-10", "week-1"]


def test_tidying_the_inbox_or_reusing_a_name_loses_nothing(operator, workspace):
    for user in ("ann", "bobby"):
        folder = operator.drop("daily", users=f"user_id,tags\n{user},tea\n")
        operator.ingest(keep_runs=1)
        shutil.rmtree(folder)
    operator.ingest(keep_runs=1)
    assert merged_users(operator) == ["ann", "bobby"]


def test_a_new_reading_of_the_same_files_keeps_their_place(operator, workspace):
    operator.drop("a")
    later = operator.drop("b")
    operator.ingest()
    shutil.rmtree(later)
    assert len(operator.ingest(encoding="gbk").plan["dumps"]) == 1
    assert names(workspace) == ["a", "b"]


def test_no_new_data_means_no_new_build(operator):
    operator.drop("a")
    assert operator.ingest().summary("record_dumps")["build"]
    assert operator.ingest().summary("record_dumps")["build"], "no build has begun yet"
    operator.plan("build", scheduled=True)
    assert not operator.ingest().summary("record_dumps")["build"]
    with pytest.raises(NothingToDoError):
        operator.plan("build", scheduled=True)


def test_an_unchanged_dump_is_not_read_again(operator):
    folder = operator.drop("a")
    assert operator.ingest(folder).summary("read_dump", 0) == {"read": True}
    assert operator.ingest(folder, top=3).summary("read_dump", 0) == {"read": False}
    operator.drop("a", users="user_id,tags\nsomeone else,tea\n")
    assert operator.ingest(folder).summary("read_dump", 0) == {"read": True}


def test_a_dump_that_changes_after_the_plan_is_refused(operator):
    run = operator.plan("ingest", operator.drop("a"))
    operator.drop("a", users="user_id,tags\nsomeone else,tea\n")
    with pytest.raises(TcmError, match="changed while it was read"):
        operator.stage(run, "ingest.read_dump", 0)


def test_an_unfinished_dump_is_never_read_and_is_reported_once(operator, workspace):
    folder = operator.drop("a", finished=False)
    assert operator.ingest().summary("record_dumps") == {"problems": [], "build": False}
    os.utime(folder, (0, 0))
    (problem,) = operator.ingest().summary("record_dumps")["problems"]
    assert "left waiting" in problem
    assert operator.ingest().summary("record_dumps")["problems"] == []
    assert names(workspace) == []


def test_a_bad_dump_blocks_no_other_and_is_tried_again_once_mended(operator, workspace):
    operator.drop("bad", users="name\nann\n")
    operator.drop("good")
    (problem,) = operator.ingest().summary("record_dumps")["problems"]
    assert "the dump bad" in problem
    assert "user_id" in problem
    assert operator.ingest().plan["dumps"] == []
    os.utime(workspace.inbox / "bad" / "_SUCCESS", (0, 0))
    assert len(operator.ingest().plan["dumps"]) == 1
    operator.drop("bad")
    operator.ingest()
    assert names(workspace) == ["good", "bad"]
    assert Ledger.read(workspace).refused == {}


def test_a_folder_whose_name_is_not_utf8_is_reported_and_blocks_no_other(operator, workspace):
    operator.drop(os.fsdecode("微博".encode("gbk")), users="user_id,tags\nann,tea\n")
    operator.drop("good")
    (problem,) = operator.ingest().summary("record_dumps")["problems"]
    assert "is not UTF-8. Rename it." in problem
    assert operator.ingest().summary("record_dumps")["problems"] == []
    assert names(workspace) == ["good"]


def test_named_dumps_stay_off_the_ledger_and_one_bad_one_stops_the_build(operator, workspace):
    good, bad = operator.drop("good"), operator.drop("bad", users="name\nann\n")
    assert not operator.ingest(good, bad).summary("record_dumps")["build"]
    assert names(workspace) == []
    with pytest.raises(TcmError, match="has not been ingested"):
        operator.plan("build", good, bad)


def test_a_forgotten_dump_stays_forgotten_and_untouched(operator, workspace, capsys):
    operator.drop("a")
    folder = operator.drop("b")
    operator.ingest()
    operator.plan("build")
    assert forget(workspace, folder) == 0
    assert operator.ingest().summary("record_dumps")["build"]
    assert merged_users(operator) == ["a"]
    assert (folder / "users.csv").exists()
    assert forget(workspace, "b") == 1
    assert "It holds a." in capsys.readouterr().err


def test_neither_forgetting_nor_an_older_dump_brings_a_deleted_user_back(operator, workspace):
    old = operator.drop("old", users="user_id,tags\nann,tea\nbob,tea\n")
    operator.drop("removal", deleted_users="user_id\nbob\n")
    operator.ingest()
    forget(workspace, "removal")
    operator.ingest(old, keep_runs=1)
    assert merged_users(operator) == merged_users(operator, old) == ["ann"]
