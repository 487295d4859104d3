"""A user's mistake is one message, and costs no wait for Airflow."""

import os
import socket
import subprocess
import sys

import pytest

from tcm.cli.main import main
from tcm.errors import TcmError
from tcm.runtime import capacity
from tcm.runtime.environment import airflow_environment
from tcm.workspace import Workspace
from tests.airflow.harness import TCM, tcm


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["run", "absent"], "is not a folder"),
        (["run", "."], "would be inside the dump"),
        (["run", "--set", "sweep=3"], "Did you mean 'sweeps'?"),
        (["compare"], "no release yet"),
        (["accept"], "no workspace"),
        (["rollback"], "no workspace"),
        (["forget", "week-1"], "no workspace"),
    ],
)
def test_mistakes(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([*command, "--workspace", "new"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [("", "Choose another --port"), ('ingest_schedule = "often"', "must be a cron expression")],
)
def test_up_refuses_a_taken_port_and_a_bad_schedule(workspace, settings, message):
    workspace.settings_file.write_text(settings)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = tcm("up", "--port", port, "--workspace", workspace.root, check=False)
    assert result.returncode == 1
    assert message in result.stderr


def test_set_names_a_column_as_the_file_does_and_keeps_the_file_s(workspace, tmp_path, capsys):
    workspace.settings_file.write_text('tag_count_over = 5\ncolumns.users.user_id = "uid"')
    (dump := tmp_path / "dump").mkdir()
    rows = "".join(f"{number},hello,a;b;c\n" for number in range(40))
    (dump / "users.csv").write_text(f"uid,简介,labels\n{rows}", "utf-8")
    names = ["--set", "columns.users.description=简介", "--set", "columns.users.tags=labels"]
    assert main(["check", str(dump), *names, "--workspace", str(workspace.root)]) == 0
    assert "40 users with a complete profile (description)" in capsys.readouterr().out


def test_a_terminal_that_cannot_show_a_name_gets_escapes(tmp_path):
    command = [TCM, "sample", tmp_path / "微博", "--users", "600"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"\u5fae\u535a" in subprocess.check_output(command, env=environment)


def test_help_imports_nothing_heavy():
    code = "import sys, tcm.cli.main; tcm.cli.main.build_parser(); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"airflow", "duckdb", "numba", "numpy", "pandas", "pyarrow", "rich"}


def test_another_airflow_s_database_is_not_inherited(workspace, monkeypatch):
    monkeypatch.setenv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "sqlite:///theirs.db")
    assert "sqlite:///theirs.db" not in airflow_environment(workspace, workspace.airflow).values()


def test_a_folder_that_holds_other_things_keeps_its_permissions(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    Workspace(tmp_path).create()
    assert tmp_path.stat().st_mode & 0o777 == 0o755
    assert Workspace(tmp_path).releases.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("slots", ["two", "0", "-1"])
def test_slots_that_could_run_no_task_are_refused(slots, monkeypatch):
    monkeypatch.setenv("TCM_SLOTS", slots)
    with pytest.raises(TcmError, match=f"TCM_SLOTS must be a whole number from 1, not '{slots}'"):
        capacity.slots()


def test_a_task_gets_the_cores_of_its_slots(monkeypatch):
    monkeypatch.setattr(capacity, "usable_cores", lambda: 16)
    monkeypatch.setenv("TCM_SLOTS", "4")
    assert [capacity.cores_for(slots) for slots in (1, 4, 8)] == [4, 16, 16]
