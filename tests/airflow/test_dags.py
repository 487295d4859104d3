"""What every DAG promises, checked in a process that has done nothing but parse them."""

import json
import subprocess
import sys
from dataclasses import fields

import pytest

from tcm.runtime.environment import airflow_environment
from tcm.settings import Settings
from tcm.workspace import Workspace

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("dags")]

PARSE = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
from tcm.runtime.form import read_form
bag = DagBag()
dags = {
    name: {
        "doc": dag.doc_md,
        "form": {key: dag.params.get_param(key).serialize() for key in dag.params},
        "tasks": {
            task.task_id: {
                "doc": task.doc_md,
                "retries": task.retries,
                "timeout": bool(task.execution_timeout),
                "after": sorted(task.get_flat_relative_ids(upstream=True)),
            }
            for task in dag.tasks
        },
    }
    for name, dag in bag.dags.items()
}
emptied = read_form({"dumps": None, "known_tree": None, "required_sources": None, "top": 3})
found = {"errors": bag.import_errors, "dags": dags, "modules": [*sys.modules], "emptied": emptied}
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    workspace.settings_file.write_text("top = 7")
    environment = airflow_environment(workspace, workspace.airflow)
    output = subprocess.check_output([sys.executable, "-P", "-c", PARSE], env=environment)
    return json.loads(output.splitlines()[-1])


def test_the_dags_parse_without_heavy_imports(parsed):
    assert parsed["errors"] == {}
    assert set(parsed["dags"]) == {"tcm_accept", "tcm_build", "tcm_compare", "tcm_ingest"}
    heavy = {"duckdb", "great_expectations", "matplotlib", "numba", "pandas", "scipy"}
    assert not heavy & set(parsed["modules"])


def test_every_dag_and_task_has_documentation_retries_and_a_timeout(parsed):
    for dag in parsed["dags"].values():
        assert dag["doc"]
        for name, task in dag["tasks"].items():
            assert task["doc"] and task["retries"] and task["timeout"], name


def test_nothing_is_published_before_every_other_task(parsed):
    tasks = parsed["dags"]["tcm_build"]["tasks"]
    assert set(tasks["publish"]["after"]) == set(tasks) - {"publish"}


def test_the_form_explains_each_setting_and_starts_from_the_workspace(parsed):
    form = parsed["dags"]["tcm_build"]["form"]
    for field in fields(Settings):
        if field.metadata["section"] != "Schedule":
            assert form[field.name]["schema"]["description_md"] == field.metadata["description"]
    assert form["top"]["value"] == 7
    assert form["top"]["schema"]["maximum"] == 100


def test_a_field_left_empty_is_an_empty_setting(parsed):
    assert parsed["emptied"] == [[], {"known_tree": "", "required_sources": [], "top": 3}]
