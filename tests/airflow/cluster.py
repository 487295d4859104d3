"""A team's own Airflow on loopback: PostgreSQL, Redis and two Celery workers."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from tcm.resources import DAGS, PLUGINS
from tcm.runtime.services import Service, stop
from tests.airflow.harness import Api, free_port, until

WORKERS = ("one", "two")


@contextmanager
def background(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs, port = Path(initdb).resolve().parent, free_port()
    with TemporaryDirectory() as data:
        as_owner = {"cwd": data, "user": "postgres" if os.geteuid() == 0 else None}
        if as_owner["user"]:  # It refuses to run as root.
            shutil.chown(data, as_owner["user"])
        subprocess.run(
            [initdb, "-D", data, "-U", "airflow", "-A", "trust", "-E", "UTF8", "--no-sync"],
            check=True, **as_owner,
        )  # fmt: skip
        listen = ["-h", "127.0.0.1", "-p", port, "-k", data]
        with background(programs / "postgres", "-D", data, "-F", *listen, **as_owner):
            ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
            until(lambda: subprocess.run(ready).returncode == 0)
            yield f"postgresql+psycopg://airflow@127.0.0.1:{port}/postgres"


@contextmanager
def redis(folder):
    port = free_port()
    with background(
        "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", cwd=folder
    ):
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def cluster(home, workspace):
    """Set up as docs/cluster.md says for an existing Airflow. Gives its API and its workers."""
    for folder in ("dags", "plugins"):
        (home / folder).mkdir(parents=True)
    (home / "dags" / "tcm_dags").symlink_to(DAGS)
    (home / "plugins" / "tcm_plugin.py").symlink_to(PLUGINS / "tcm_plugin.py")
    password, port = secrets.token_hex(), free_port()
    (home / "passwords.json").write_text(json.dumps({"admin": password}))
    address = f"http://127.0.0.1:{port}"

    with ExitStack() as stack:
        options = {
            "API__BASE_URL": address,
            "API__HOST": "127.0.0.1",
            "API__PORT": port,
            "API_AUTH__JWT_SECRET": secrets.token_hex(64),
            "CELERY__BROKER_URL": stack.enter_context(redis(home)),
            "CELERY__SYNC_PARALLELISM": 1,
            "CELERY__WORKER_CONCURRENCY": 1,
            "CORE__DAGS_ARE_PAUSED_AT_CREATION": False,
            "CORE__DEFAULT_TASK_RETRY_DELAY": 1,
            "CORE__EXECUTOR": "CeleryExecutor",
            "CORE__HOSTNAME_CALLABLE": "tcm.runtime.environment.hostname",
            "CORE__LOAD_EXAMPLES": False,
            "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": home / "passwords.json",
            "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": 600,
            "DATABASE__SQL_ALCHEMY_CONN": stack.enter_context(postgres()),
            "SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": 0.2,
            "SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": 15,
            "SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT_DETECTION_INTERVAL": 2,
            "WORKERS__MIN_HEARTBEAT_INTERVAL": 2,
        }
        environment = {
            **{name: value for name, value in os.environ.items() if "AIRFLOW" not in name},
            **{f"AIRFLOW__{name}": str(value) for name, value in options.items()},
            "AIRFLOW_HOME": str(home),
            "TCM_SLOTS": "1",
            "TCM_WORKSPACE": str(workspace),
        }
        for command in (["db", "migrate"], ["pools", "set", "tcm", str(len(WORKERS)), "tcm"]):
            subprocess.run([sys.executable, "-m", "airflow", *command], env=environment, check=True)

        services = {}
        stack.callback(lambda: stop(list(services.values())))
        worker = ["celery", "worker", "--skip-serve-logs", "--without-mingle", "--without-gossip"]
        commands = {
            "api-server": ["api-server"],
            "dag-processor": ["dag-processor"],
            "scheduler": ["scheduler", "--skip-serve-logs"],
            **{n: [*worker, "-H", f"{n}@127.0.0.1", "--pid", f"{home}/{n}.pid"] for n in WORKERS},
        }
        for name, command in commands.items():
            services[name] = Service(command, environment, home / f"{name}.log")
        yield until(lambda: _log_in(address, password)), [services[name] for name in WORKERS]


def _log_in(address, password):
    try:
        return Api(address, "admin", password)
    except httpx.ConnectError:
        return None
