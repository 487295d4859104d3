"""Running `tcm` as a user would, and talking to Airflow's REST API."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import numpy as np
import psutil
import pyarrow.parquet as pq

from tcm.dumps.sample import tag_count_for

TCM = str(Path(sys.executable).with_name("tcm"))
USERS = 600
SETTINGS = f"tag_count_over = {tag_count_for(USERS)}\nfolds = 2\nshard_users = {USERS // 2}\n"
PATIENCE = 480  # seconds


def tcm(*arguments, check=True):
    result = subprocess.run([TCM, *map(str, arguments)], capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result


def new_workspace(folder, settings=""):
    """A workspace whose settings suit a sample of `USERS` users."""
    (folder / "inbox").mkdir(parents=True)
    (folder / "settings.toml").write_text(SETTINGS + settings)
    return folder


def until(condition, pause=0.25):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def content(release):
    """All that a release holds, less the two files that tell when it was made."""
    readers = {
        ".parquet": lambda file: pq.read_table(file).to_pylist(),
        ".npy": lambda file: np.load(file).tobytes(),
    }
    return {
        str(file.relative_to(release)): readers.get(file.suffix, Path.read_bytes)(file)
        for file in sorted(release.rglob("[!.]*"))
        if file.is_file() and file.name not in ("manifest.json", "report.html")
    }


def differences(release, other):
    ours, theirs = content(release), content(other)
    assert "suggestions.parquet" in ours
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


class Api:
    """Airflow's REST API, logged in. `client` serves any other path too."""

    def __init__(self, address, user, password):
        self.client = httpx.Client(base_url=address, timeout=120, trust_env=False)
        login = self.client.post("/auth/token", json={"username": user, "password": password})
        token = login.raise_for_status().json()["access_token"]
        # A connection that is kept open can be closed by the server just as it is used.
        self.client.headers.update({"Authorization": f"Bearer {token}", "Connection": "close"})

    def get(self, path, **params):
        return self.client.get(f"/api/v2/{path}", params=params).raise_for_status().json()

    def post(self, path, **body):
        return self.client.post(f"/api/v2/{path}", json=body).raise_for_status().json()

    def trigger(self, dag, **conf):
        until(lambda: self.client.get(f"/api/v2/dags/{dag}").is_success)
        return self.post(f"dags/{dag}/dagRuns", logical_date=None, conf=conf)["dag_run_id"]

    def runs(self, dag):
        """The ids of a DAG's runs, oldest first."""
        response = self.client.get(f"/api/v2/dags/{dag}/dagRuns", params={"order_by": "id"})
        return [run["dag_run_id"] for run in response.json().get("dag_runs", [])]

    def outcome(self, dag, run):
        def ended():
            state = self.get(f"dags/{dag}/dagRuns/{run}")["state"]
            return state in ("success", "failed") and state

        return until(ended, pause=1)

    def tasks(self, dag, run):
        """Task instances by the name of their output, such as `train` or `evaluate-0`."""
        found = self.get(f"dags/{dag}/dagRuns/{run}/taskInstances", limit=100)["task_instances"]
        return {f"{t['task_id']}-{t['map_index']}".removesuffix("--1"): t for t in found}

    def clear(self, dag, run, *tasks):
        self.post(
            f"dags/{dag}/clearTaskInstances",
            dag_run_id=run, task_ids=tasks, dry_run=False, only_failed=False,
        )  # fmt: skip


@dataclass
class Server:
    workspace: Path
    address: str
    user: str
    password: str
    process: psutil.Process
    api: Api


@contextmanager
def serve(workspace, **environment):
    """`tcm up` on a free port. It is stopped with Ctrl-C, and must leave no process behind."""
    command = [TCM, "up", "--workspace", str(workspace), "--port", str(free_port())]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as up:
        process = psutil.Process(up.pid)
        try:
            welcome = "".join(up.stdout.readline() for _ in range(5))
            login = re.search(r"at (\S+)\s+user +(\S+)\s+password +(\S+)", welcome).groups()
            yield Server(Path(workspace), *login, process, Api(*login))
        finally:
            started = process.children(recursive=True) if up.poll() is None else []
            up.send_signal(signal.SIGINT)
    assert up.returncode == 0
    assert not psutil.wait_procs(list(filter(is_alive, started)), timeout=10)[1]
