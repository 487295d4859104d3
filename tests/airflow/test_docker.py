import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCKER = Path(__file__).parents[2] / "docker"


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def compose_config(env_file):
    command = [program("docker-compose"), "--env-file", env_file, "config", "--format", "json"]
    return subprocess.run(command, cwd=DOCKER, capture_output=True, text=True)


def test_compose_has_no_default_passwords(tmp_path):
    (tmp_path / "env").touch()
    result = compose_config(tmp_path / "env")
    assert result.returncode != 0
    assert "run docker/make_env.py" in result.stderr


def test_services_are_unprivileged_checked_and_on_loopback(tmp_path):
    env = tmp_path / "env"
    command = [sys.executable, DOCKER / "make_env.py", tmp_path / "my workspace", "--output", env]
    subprocess.run(command, check=True)
    assert env.stat().st_mode & 0o077 == 0
    services = json.loads(compose_config(env).stdout)["services"]

    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"]
    assert services["worker"]["volumes"][0]["source"] == str(tmp_path / "my workspace")
    for name, service in services.items():
        assert service["user"].partition(":")[0] not in ("0", "root")
        assert name == "migrate" or service["healthcheck"]["test"]


def test_the_dockerfile_passes_its_linter():
    command = [program("dockerfile-utils"), "lint", DOCKER / "Dockerfile"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout.strip()) == (0, "")
