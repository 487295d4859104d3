"""Configuring the Airflow of `tcm up`: on loopback, behind a login, for its owner alone."""

import base64
import configparser
import secrets
import socket
import subprocess
import sys

from croniter import croniter

from tcm.errors import TcmError
from tcm.runtime import capacity
from tcm.runtime.environment import LOOPBACK, airflow_environment
from tcm.settings import Settings
from tcm.workspace import Workspace, atomic_file, read_json, write_json

USER = "admin"

# Airflow's own defaults suit a cluster: these make one machine quick to notice work and crashes.
_DEFAULTS = {
    "core": {"dags_are_paused_at_creation": "False", "default_task_retry_delay": "30"},
    "scheduler": {
        "scheduler_idle_sleep_time": "0.3",
        "orphaned_tasks_check_interval": "30",
        "task_instance_heartbeat_timeout": "120",
    },
    "dag_processor": {"parsing_processes": "1"},
    "workers": {"execution_api_timeout": "30"},
    "logging": {"uvicorn_logging_level": "WARNING", "namespace_levels": "http.access=WARNING"},
    "api": {"instance_name": "tcm", "enable_swagger_ui": "False"},  # Swagger loads from a CDN.
}

# Making the pool here saves starting Airflow a second time.
_PREPARE = f"""
from airflow.models.pool import Pool
from airflow.utils.db import initdb
initdb()
Pool.create_or_update_pool({capacity.POOL!r}, {{slots}}, "A core and 8 GB a slot", False)
"""


def prepare(workspace: Workspace, port: int) -> dict[str, str]:
    """Make or update Airflow's home in the workspace. Returns the environment of its processes."""
    _check_port(port)
    _write_configuration(workspace)
    environment = airflow_environment(workspace, workspace.airflow) | {
        "AIRFLOW__API__HOST": LOOPBACK,
        "AIRFLOW__API__PORT": str(port),
        "AIRFLOW__API__BASE_URL": address(port),
        "AIRFLOW__CORE__PARALLELISM": str(capacity.slots() + 1),  # One for the light tasks.
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(workspace.passwords),
        "NO_PROXY": LOOPBACK,  # Tasks report to the API server, and not by way of a proxy.
        "no_proxy": LOOPBACK,
    }
    command = [sys.executable, "-P", "-c", _PREPARE.format(slots=capacity.slots())]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise TcmError(f"Airflow's database in {workspace.airflow} could not be prepared: {cause}")
    return environment


def check_schedules(settings: Settings) -> None:
    for name in ("ingest_schedule", "compare_schedule"):
        if (schedule := getattr(settings, name)) and not croniter.is_valid(schedule):
            raise TcmError(
                f'{name} must be a cron expression such as "0 3 * * *", a preset such as '
                f'"@daily", or empty, not {schedule!r}.'
            )


def address(port: int) -> str:
    return f"http://{LOOPBACK}:{port}"


def password(workspace: Workspace) -> str:
    if not workspace.passwords.exists():
        write_json(workspace.passwords, {USER: secrets.token_urlsafe(15)})
    return read_json(workspace.passwords)[USER]


def _check_port(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except (OSError, OverflowError) as error:
        raise TcmError(f"Port {port} is taken or not allowed. Choose another --port.") from error


def _write_configuration(workspace: Workspace) -> None:
    """Add what `airflow.cfg` lacks. What it holds, the operator's changes included, stays."""
    file = workspace.airflow / "airflow.cfg"
    config = configparser.ConfigParser(interpolation=None)
    config.read_dict(_DEFAULTS)
    config.read_dict({
        "core": {"fernet_key": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()},
        "api": {"secret_key": secrets.token_urlsafe(32)},
        "api_auth": {"jwt_secret": secrets.token_urlsafe(64)},
    })  # fmt: skip
    try:
        config.read(file, "utf-8")
    except configparser.Error as error:
        raise TcmError(f"{file} cannot be read: {error}") from error
    with atomic_file(file) as partial, partial.open("w", encoding="utf-8") as stream:
        config.write(stream)
