import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.airflow.harness import USERS, new_workspace

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("wheel")]

ROOT = Path(__file__).parents[2]


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*install, ROOT], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert python("-c", "from tcm.resources import DAGS; print(DAGS)") == f"{site}/tcm/dags\n"
    assert [file.name for file in site.glob("tcm/plugins/*.py")] == ["tcm_plugin.py"]
    new_workspace(tmp_path / "workspace")
    python(site / "bin" / "tcm", "sample", "dump", "--users", str(USERS))
    python(site / "bin" / "tcm", "run", "dump", "--workspace", "workspace")
    assert (tmp_path / "workspace" / "current" / "report.html").exists()
    assert any(site.rglob("*.nbi")), "the compiled kernels are kept for the next run"
