"""What the manifests say of the current release, and of the others that are kept."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter

from tcm.corpus.sources import GLOBAL, SOURCES
from tcm.errors import TcmError
from tcm.pipeline.manifest import Manifest, notices, read_manifest
from tcm.pipeline.releases import history
from tcm.web.current import TheRelease, TheWorkspace
from tcm.web.pages import reports

router = APIRouter(tags=["Releases"])

_SOURCE_TITLES = {source.name: source.title for source in SOURCES} | {GLOBAL: "overall"}


@dataclass(frozen=True)
class Figures:
    release: str
    created: str
    model: str
    crawled_users: int
    training_users: int
    users_with_suggestions: int
    tags: int
    f10: dict[str, float]  # by method
    p1: dict[str, float]


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool


@dataclass(frozen=True)
class Overview(Figures):
    source_titles: dict[str, str]
    source_weights: dict[str, float]
    gates: dict[str, list[Check]]
    notices: list[str]
    example_users: list[str]
    reports: list[str]


@router.get("/release")
def current_release(release: TheRelease, workspace: TheWorkspace) -> Overview:
    """The current release: its size, accuracy, sources and gates."""
    manifest = release.manifest
    stages = manifest["stages"]
    return Overview(
        **vars(_figures(manifest)),
        source_titles=_SOURCE_TITLES,
        source_weights=stages["validate_sources"]["source_weights"],
        gates=_gates(manifest),
        notices=notices(manifest),
        example_users=[user["user_id"] for user in stages["collect_suggestions"]["examples"]],
        reports=list(reports(workspace)),
    )


@router.get("/releases")
def releases(workspace: TheWorkspace) -> list[Figures]:
    """The releases that are kept, oldest first."""
    found = []
    for folder in history(workspace.releases):
        with suppress(FileNotFoundError, TcmError):  # It was just removed, or its format is newer.
            found.append(_figures(read_manifest(folder)))
    return found


def _figures(manifest: Manifest) -> Figures:
    stages = manifest["stages"]
    funnel = stages["filter_users"]["funnel"]
    return Figures(
        release=manifest["release"],
        created=manifest["created"],
        model=manifest["settings"]["model"],
        crawled_users=funnel["users"],
        training_users=funnel["kept_users"],
        users_with_suggestions=stages["collect_suggestions"]["users"],
        tags=funnel["kept_tags"],
        f10=stages["summarise"]["f10"],
        p1=stages["summarise"]["p1"],
    )


def _gates(manifest: Manifest) -> dict[str, list[Check]]:
    of_dumps = [
        Check(f"{dump['name']}: {check['name']}", check["passed"])
        for dump in manifest["dumps"]
        for check in dump["gate"]["checks"]
    ]
    return {"dumps": of_dumps} | {
        stage.removeprefix("gate_"): [Check(c["name"], c["passed"]) for c in summary["checks"]]
        for stage, summary in manifest["stages"].items()
        if stage.startswith("gate_")
    }
