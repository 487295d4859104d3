"""The report of a build, and of a comparison."""

import html
import json
from pathlib import Path

from tcm.pipeline.manifest import describe
from tcm.pipeline.run import Run, Summary


def report(run: Run, out: Path) -> Summary:
    """Write `report.html`, with what each stage found."""
    text = json.dumps(describe(run), ensure_ascii=False, indent=1)
    (out / "release").mkdir()
    page = f'<!doctype html><meta charset="utf-8"><title>tcm</title><pre>{html.escape(text)}</pre>'
    (out / "release" / "report.html").write_text(page, "utf-8")
    return {}


def comparison_report(run: Run, out: Path) -> Summary:
    """Write the comparison's `report.html`."""
    return report(run, out)
