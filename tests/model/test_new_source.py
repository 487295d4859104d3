"""Kernels are compiled for the list of sources, so the longer list needs a process of its own."""

import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

BUILD = """
import sys
from pathlib import Path

from tcm.corpus import sources

added = sources.Source("FD", "follower descriptions", "description", "followers", in_paper=False)
sources.SOURCES += (added,)
sources.BY_NAME["FD"] = added

from tcm.dumps.sample import tag_count_for, write_sample
from tests.runs import build, stage

root = Path(sys.argv[1])
write_sample(root / "dump", 1500, 0)
run = build(root / "workspace", root / "dump", tag_count_over=tag_count_for(1500), folds=2)
stage(run, "report.report")
stage(run, "publish.publish")
"""


def test_one_definition_reaches_evidence_correspondences_and_the_report(tmp_path):
    subprocess.run(
        [sys.executable, "-c", BUILD, tmp_path], cwd=Path(__file__).parents[2], check=True
    )
    release = tmp_path / "workspace" / "current"
    evidence = pq.read_table(release / "suggestions.parquet")["evidence"].combine_chunks().flatten()
    assert "FD" in evidence.field("source").to_pylist()
    assert "FD" in pq.read_table(release / "correspondences.parquet")["source"].to_pylist()
    assert "follower descriptions" in (release / "report.html").read_text("utf-8")
