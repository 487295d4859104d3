import pytest

from tcm.dumps.sample import write_sample
from tests.airflow.harness import USERS, new_workspace, tcm


@pytest.fixture(scope="session")
def dump(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps") / "第 1 周 [raw] 100%"
    write_sample(folder, users=USERS, seed=0)
    return folder


@pytest.fixture(scope="session")
def undisturbed(dump, tmp_path_factory):
    """One `tcm run`: its result, with the `workspace` and the `release` that it made."""
    workspace = new_workspace(tmp_path_factory.mktemp("undisturbed") / "my workspace")
    result = tcm("run", dump, "--workspace", workspace)
    result.workspace, result.release = workspace, (workspace / "current").resolve()
    return result
