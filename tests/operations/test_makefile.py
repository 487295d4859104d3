import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    return lambda *words: subprocess.run(
        ["make", *words], cwd=tmp_path, capture_output=True, text=True
    )


def test_a_python_that_fails_the_check_leaves_no_environment(make, tmp_path):
    result = make("install", "PYTHON=false")
    assert result.returncode
    assert "needs Python 3.11 or later" in result.stderr
    assert not (tmp_path / ".venv").exists()


def test_new_requirements_go_into_the_environment_that_is_there(make, tmp_path):
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    (tmp_path / ".venv" / "bin" / "uv").touch()
    planned = make("--dry-run", "install").stdout
    assert "uv pip install" in planned
    assert "-m venv" not in planned
