"""`manifest.json`: what a release was made from, and what each stage found."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tcm.errors import TcmError
from tcm.pipeline.run import SUMMARY, TIMING, Run
from tcm.workspace import read_json

MANIFEST = "manifest.json"
FORMAT_VERSION = 1

Manifest = dict[str, Any]


def describe(run: Run) -> Manifest:
    """The manifest of the stages that have finished. A mapped one is named as in `evaluate-0`."""
    from importlib.metadata import version  # Slow to import, and readers do not need it.

    plan, ingested = run.plan, run.workspace.ingested
    outputs = [output for output in run.outputs() if not output.name.startswith("publish")]
    dumps = [
        dump
        | {part: read_json(ingested / dump["id"] / f"{part}.json") for part in ("report", "gate")}
        for dump in plan["dumps"]
    ]
    return {
        "format_version": FORMAT_VERSION,
        "release": run.folder.name.partition("-")[2],
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "program_version": version("tcm"),
        **plan,
        "dumps": dumps,
        "stages": {output.name: read_json(output / SUMMARY) for output in outputs},
        "timings": {output.name: read_json(output / TIMING) for output in outputs},
    }


def read_manifest(release: Path) -> Manifest:
    manifest = read_json(release / MANIFEST)
    if manifest["format_version"] > FORMAT_VERSION:
        raise TcmError(
            f"{release} has format version {manifest['format_version']}, which is newer than "
            f"this program's ({FORMAT_VERSION}). Upgrade tcm."
        )
    return manifest


def notices(manifest: Manifest) -> list[str]:
    """All that the dumps and the stages want a user to know, each thing once."""
    of_dumps = [dump[part] for dump in manifest["dumps"] for part in ("report", "gate")]
    summaries = [*of_dumps, *manifest["stages"].values()]
    return list(dict.fromkeys(text for found in summaries for text in found.get("notices", [])))
