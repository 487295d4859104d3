"""The report of a build, and of a comparison."""

from pathlib import Path

from tcm.pipeline.manifest import Manifest, describe, notices
from tcm.pipeline.run import Run, Summary
from tcm.web.report.pages import ReleaseFiles, build_page, comparison_page


def report(run: Run, out: Path) -> Summary:
    """Write `report.html`: accuracy, the paper's analyses, the tree, the data and the gates."""
    files = ReleaseFiles(
        metrics=run.output("summarise") / "release" / "metrics.parquet",
        hierarchy=run.output("build_tree") / "release" / "hierarchy.parquet",
        correspondences=run.output("train") / "release" / "correspondences.parquet",
    )
    manifest = _described_before(run, "report")
    return _write(out, build_page(manifest, notices(manifest), files))


def comparison_report(run: Run, out: Path) -> Summary:
    """Write the comparison's `report.html`: each method's accuracy, and the paired tests."""
    metrics = run.output("summarise_comparison") / "release" / "metrics.parquet"
    manifest = _described_before(run, "comparison_report")
    return _write(out, comparison_page(manifest, notices(manifest), metrics))


def _described_before(run: Run, stage: str) -> Manifest:
    """A rerun would otherwise list the time of its own earlier try."""
    manifest = describe(run)
    manifest["timings"].pop(stage, None)
    return manifest


def _write(out: Path, page: str) -> Summary:
    (out / "release").mkdir()
    (out / "release" / "report.html").write_text(page, "utf-8")
    return {}
