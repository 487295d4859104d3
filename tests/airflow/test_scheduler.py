"""One `tcm up`, through a bad night and the morning after. The tests run in this order."""

import json
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import combinations

import httpx
import psutil
import pytest

from tcm.dumps.sample import write_sample
from tcm.runtime.capacity import slots
from tests.airflow import faults
from tests.airflow.harness import USERS, differences, new_workspace, serve, tcm, until

pytestmark = [
    pytest.mark.airflow,
    pytest.mark.xdist_group("airflow"),
    pytest.mark.timeout(1200),
    pytest.mark.skipif(sys.platform != "linux", reason="the faults need /proc"),
]

KILLED = ("merge", "gate_filter", "train", "evaluate-1", "suggest-0", "report", "publish")
QUICK_TO_RECOVER = """
[core]
default_task_retry_delay = 1
[scheduler]
scheduler_heartbeat_sec = 2
scheduler_health_check_threshold = 10
orphaned_tasks_check_interval = 3
[dag_processor]
min_file_process_interval = 600
"""


@pytest.fixture(scope="module")
def mailbox():
    with faults.mail_server() as server:
        yield server


@pytest.fixture(scope="module")
def server(dump, mailbox, tmp_path_factory):
    settings = (
        'notify_email = ["ops@example.org"]\nwaiting_hours = 0\n'
        'ingest_schedule = "@yearly"\ncompare_schedule = ""\n'
    )
    workspace = new_workspace(tmp_path_factory.mktemp("scheduled") / "workspace", settings)
    inbox = workspace / "inbox"
    shutil.copytree(dump, inbox / "week-2")
    shutil.copytree(dump, inbox / "unfinished", ignore=shutil.ignore_patterns("_SUCCESS"))
    (inbox / "week-3 <b>{{ 6 * 7 }}").mkdir()
    (inbox / "week-3 <b>{{ 6 * 7 }}" / "users.csv").write_text("name\nnobody\n")
    (inbox / "week-3 <b>{{ 6 * 7 }}" / "_SUCCESS").touch()
    (workspace / "airflow").mkdir()
    (workspace / "airflow" / "airflow.cfg").write_text(QUICK_TO_RECOVER)
    smtp = {
        "conn_type": "smtp", "host": "127.0.0.1", "port": mailbox.server_address[1],
        "extra": {"from_email": "tcm@example.org", "disable_tls": True, "disable_ssl": True},
    }  # fmt: skip
    with serve(workspace, AIRFLOW_CONN_SMTP_DEFAULT=json.dumps(smtp)) as server:
        yield server


@pytest.fixture(scope="module")
def build(server):
    """The id of the build that the schedule and the Asset start, with a fault at every turn."""

    def kill_scheduler(output, turn, parent):
        with turn:
            faults.waiting_task(turn, parent)
            next(p for p in parent.children() if "scheduler" in " ".join(p.cmdline())).kill()

    ingestion = faults.planned_run(server.workspace, "ingest")
    reading = ingestion / "read_dump-0"
    faults.kill_mid_write(reading, faults.hold(reading), server.process)

    run = faults.planned_run(server.workspace, "build")
    planned = dict.fromkeys(KILLED, faults.kill_mid_write)
    planned |= {"filter_users": faults.refuse_writes, "weigh_sources": kill_scheduler}
    with ThreadPoolExecutor(len(planned)) as pool:
        struck = [
            pool.submit(partial(fault, run / name, faults.hold(run / name), server.process))
            for name, fault in planned.items()
        ]
    for fault in struck:
        fault.result()
    assert not (server.workspace / "current").exists()
    (run_id,) = server.api.runs("tcm_build")
    assert server.api.outcome("tcm_build", run_id) == "success"
    return run_id


def test_retries_end_with_the_release_of_an_undisturbed_run(server, build, undisturbed):
    assert differences(server.workspace / "current", undisturbed.release) == []
    tasks = server.api.tasks("tcm_build", build)
    assert all(tasks[name]["try_number"] > 1 for name in (*KILLED, "filter_users"))
    assert not list(server.workspace.rglob(".partial-*"))


def test_tasks_run_side_by_side_within_the_pool(server, build):
    tasks = [
        task for task in server.api.tasks("tcm_build", build).values() if task["pool"] == "tcm"
    ]

    def slots_taken(moment):
        return sum(t["pool_slots"] for t in tasks if t["start_date"] <= moment < t["end_date"])

    assert max(slots_taken(task["start_date"]) for task in tasks) <= slots()
    assert slots() == 1 or any(
        a["start_date"] < b["end_date"] and b["start_date"] < a["end_date"]
        for a, b in combinations(tasks, 2)
    )


def test_bad_and_unfinished_dumps_are_reported_once(server, build, mailbox):
    (first,) = server.api.runs("tcm_ingest")
    assert server.api.outcome("tcm_ingest", first) == "failed"
    assert server.api.tasks("tcm_ingest", first)["read_dump-1"]["try_number"] == 1
    (mail,) = until(lambda: mailbox.mail)
    text = mail.get_body().get_content()
    assert mail["To"] == "ops@example.org"
    assert "week-3 &lt;b&gt;{{ 6 * 7 }}. users.csv" in text
    assert "unfinished has been left waiting" in text

    again = server.api.trigger("tcm_ingest")
    assert server.api.outcome("tcm_ingest", again) == "success"
    assert server.api.tasks("tcm_ingest", again)["start_build"]["state"] == "skipped"
    assert server.api.runs("tcm_build") == [build]
    assert len(mailbox.mail) == 1


def test_it_listens_on_loopback_and_needs_a_login(server, build):
    addresses = set()
    for process in server.process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections("inet"):
                addresses.update(end.ip for end in (connection.laddr, connection.raddr) if end)
    assert addresses == {"127.0.0.1"}
    assert httpx.get(f"{server.address}/api/v2/dags", trust_env=False).status_code == 401
    for name in (".", "airflow/passwords.json", "airflow/airflow.cfg", "airflow/airflow.db"):
        assert stat.S_IMODE((server.workspace / name).stat().st_mode) & 0o077 == 0


def test_the_form_refuses_a_bad_value(server, build):
    with pytest.raises(httpx.HTTPStatusError) as refusal:
        server.api.trigger("tcm_build", folds=1)
    assert "folds" in refusal.value.response.text


def test_the_plugin_is_loaded_once(server, build):
    assert [plugin["name"] for plugin in server.api.get("plugins")["plugins"]].count("tcm") == 1


def test_a_second_server_is_refused(server, build):
    assert "already" in tcm("up", "--workspace", server.workspace, check=False).stderr


def test_cleared_tasks_rerun_alone_while_tcm_run_builds_a_smaller_release(
    server, build, undisturbed, tmp_path
):
    api, current = server.api, server.workspace / "current"
    first, before = current.resolve(), api.tasks("tcm_build", build)
    write_sample(tmp_path / "smaller", users=USERS * 3 // 4, seed=0)
    cleared = {"train", "evaluate-0", "evaluate-1", "gate_tree"}

    api.clear("tcm_build", build, "train", "evaluate", "gate_tree")
    smaller = tcm("run", tmp_path / "smaller", "--workspace", server.workspace, check=False)
    assert api.outcome("tcm_build", build) == "success"

    after = api.tasks("tcm_build", build)
    assert {n for n in after if after[n]["try_number"] > before[n]["try_number"]} == cleared
    assert smaller.returncode == 1
    assert "is held back: crawled users fell by 25%" in smaller.stderr
    assert current.resolve() == first

    assert api.outcome("tcm_accept", api.trigger("tcm_accept")) == "success"
    accepted = current.resolve()
    assert accepted != first

    api.clear("tcm_build", build, "publish")
    assert api.outcome("tcm_build", build) == "success"
    assert current.resolve() == accepted
    regathered = server.workspace / "runs" / f"build-{first.name}" / "publish" / "candidate"
    assert differences(regathered, undisturbed.release) == []
