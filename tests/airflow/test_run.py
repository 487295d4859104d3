"""`tcm run` and `tcm compare`, which drive the real DAGs with no server."""

import json
import shutil
import signal
import subprocess

import psutil
import pyarrow.parquet as pq
import pytest

from tcm.pipeline.run import Run
from tcm.pipeline.runner import run_stage
from tcm.resources import DAGS
from tests.airflow.harness import TCM, content, differences, is_alive, new_workspace, tcm

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("foreground")]


def manifest(release):
    return json.loads((release / "manifest.json").read_text())


def test_a_run_publishes_every_file_and_says_so(undisturbed):
    assert {path.name for path in undisturbed.release.iterdir()} == {
        "correspondences.parquet", "hierarchy.parquet", "manifest.json", "metrics.parquet",
        "model", "report.html", "suggestions.parquet",
    }  # fmt: skip
    described = manifest(undisturbed.release)
    f10 = described["stages"]["summarise"]["f10"]["tcm-plus"]
    for text in ("Pr(s)", f"{f10:.3f}", "Suggestions", str(undisturbed.workspace / "current")):
        assert text in undisturbed.stdout
    said = " ".join(undisturbed.stdout.split())
    weight = described["stages"]["validate_sources"]["source_weights"]["NT"]
    assert f"NT neighbour tags {weight:.3f}" in said
    assert f"users crawled {described['stages']['merge']['tables']['users']:,}" in said
    assert "evaluate-1" in undisturbed.stderr
    assert "airflow" not in undisturbed.stderr.lower()
    assert described["timings"]["train"]["peak_mb"] > 0
    assert undisturbed.workspace.stat().st_mode & 0o077 == 0


def test_every_stage_reruns_alone_to_the_same_content(undisturbed, tmp_path):
    workspace = shutil.copytree(undisturbed.workspace, tmp_path / "moved", symlinks=True)
    run = Run.open(workspace / "runs" / f"build-{undisturbed.release.name}")
    wiring = (DAGS / "tcm_build.py").read_text()
    for output in run.outputs():
        stage, _, index = output.name.partition("-")
        module = wiring.partition(f'.{stage}"')[0].rpartition('"')[2]
        before = content(output / "release")
        run_stage(run.folder, module, stage, int(index) if index else None, cores=1, reuse=False)
        assert content(output / "release") == before, stage
    assert differences(run.output("publish") / "candidate", undisturbed.release) == []


def test_ctrl_c_leaves_no_process_and_the_next_run_goes_on(dump, undisturbed, tmp_path):
    workspace = new_workspace(tmp_path)
    command = [TCM, "run", dump, "--workspace", workspace]

    def heed_ctrl_c():  # Tests that a script starts in the background inherit an ignored SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as run:
        next(line for line in run.stderr if "gate_weights" in line)
        started = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert run.stderr.read().endswith("tcm: interrupted.\n")
    assert run.returncode == 130
    assert started
    assert not any(map(is_alive, started))
    assert not (workspace / "current").exists()

    tcm("run", dump, "--workspace", workspace, "--set", "threads=1")
    timings = manifest(workspace / "current")["timings"]
    assert timings["weigh_sources"]["reused"]
    assert not timings["collect_suggestions"]["reused"]
    assert differences(workspace / "current", undisturbed.release) == []


def test_a_failed_build_is_one_message_and_leaves_the_release(dump, undisturbed):
    workspace = undisturbed.workspace
    result = tcm("run", dump, "--workspace", workspace, "--set", "tag_count_over=9999", check=False)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("tcm: Too little is left to learn from")
    assert (workspace / "current").resolve() == undisturbed.release


def test_compare_publishes_metrics_and_a_report(undisturbed):
    result = tcm("compare", "--workspace", undisturbed.workspace)
    comparison = undisturbed.workspace / "comparison"
    methods = set(pq.read_table(comparison / "metrics.parquet")["method"].to_pylist())
    assert {"tcm", "tcm-plus", "knn", "popular"} <= methods
    assert all(method in result.stdout for method in methods)
    assert (comparison / "report.html").exists()
