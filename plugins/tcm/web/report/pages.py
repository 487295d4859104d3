"""Filling the templates. Most of what they show comes straight from the manifest."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from jinja2 import Environment, PackageLoader, StrictUndefined

from tcm.corpus.sources import GLOBAL, SOURCES
from tcm.evaluation.significance import CONFIDENCE, fold_difference
from tcm.settings import Settings
from tcm.web.report import charts
from tcm.web.report.claims import SINGLE_SOURCES, judge
from tcm.web.report.curves import curves_of
from tcm.web.report.outline import outline_of

_EXPLAINED_TAGS = 12
_OF_THE_CASE_STUDY = 5
_CORRESPONDENCES_A_TAG = 5
_METHOD_TITLES = {
    "tcm-plus": "the default model",
    "tcm": "the paper’s TCM",
    "popular": "the commonest tags",
    "knn": "nearest neighbours by description",
    "tag-lda": "topics of descriptions and tags",
    "netstm": "tags as topics, smoothed over follows",
} | {name: f"TCM on {source.title} alone" for name, source in SINGLE_SOURCES.items()}

_FORMATS: dict[str, Callable[..., str]] = {
    "as_json": partial(json.dumps, ensure_ascii=False),
    "whole": "{:,.0f}".format,
    "fixed": lambda number, digits=3: f"{number:,.{digits}f}",
    "signed": lambda number: f"{number:+z.3f}".replace("-", "−"),
    "percent": lambda share, digits=0: f"{share:.{digits}%}",
}


class ReleaseFiles(NamedTuple):
    metrics: Path
    hierarchy: Path
    correspondences: Path


def build_page(manifest: Mapping[str, Any], notices: list[str], files: ReleaseFiles) -> str:
    curves, hierarchy = curves_of(pq.read_table(files.metrics)), pq.read_table(files.hierarchy)
    published = curves[manifest["settings"]["model"]]
    tags = _tags_to_explain(manifest["stages"]["validate_sources"]["case_study"], hierarchy)
    return _render(
        "build.html",
        manifest,
        notices=notices,
        curves=curves,
        leads={
            name: fold_difference(published.f[-1], curve.f[-1])
            for name, curve in curves.items()
            if curve is not published
        },
        correspondences=_correspondences(files.correspondences, tags),
        outline=outline_of(hierarchy),
    )


def comparison_page(manifest: Mapping[str, Any], notices: list[str], metrics: Path) -> str:
    pairs = manifest["stages"]["summarise_comparison"]["pairs"]
    return _render(
        "comparison.html",
        manifest,
        notices=notices,
        curves=curves_of(pq.read_table(metrics)),
        pairs={(pair["better"], pair["worse"]): pair for pair in pairs},
        claims=judge(pairs),
    )


def _tags_to_explain(case_study: Mapping[str, Any] | None, hierarchy: pa.Table) -> list[str]:
    """As in the paper, those of the case study's user. The commonest fill the rest."""
    own = case_study["tags"][:_OF_THE_CASE_STUDY] if case_study else []
    commonest = hierarchy.sort_by([("users", "descending")])["tag"][:_EXPLAINED_TAGS].to_pylist()
    return list(dict.fromkeys([*own, *commonest]))[:_EXPLAINED_TAGS]


def _correspondences(file: Path, tags: list[str]) -> dict[str, list[dict[str, Any]]]:
    wanted = [("tag", "in", tags), ("rank", "<=", _CORRESPONDENCES_A_TAG)]
    rows = pq.read_table(file, filters=wanted).to_pylist()
    return {tag: [row for row in rows if row["tag"] == tag] for tag in tags}


def _render(template: str, manifest: Mapping[str, Any], **content: Any) -> str:
    defaults, settings = Settings().as_json(), manifest["settings"]
    common = {
        # A release is named after the time of its request, which a rerun does not change.
        "requested": datetime.fromisoformat(manifest["release"][: len("20120101T000000")]),
        "stage_times": _stage_times(manifest["timings"]),
        "changed_settings": [name for name in settings if settings[name] != defaults[name]],
    }
    return _environment().get_template(template).render(manifest, **common, **content)


def _stage_times(timings: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """One entry a stage, where the manifest has one for each task of a mapped stage."""
    stages = defaultdict(list)
    for name, timing in timings.items():
        stages[name.partition("-")[0]].append(timing)
    return {
        name: {"tasks": len(tasks), "seconds": sum(task["seconds"] for task in tasks)}
        | {key: max(task[key] for task in tasks) for key in ("peak_mb", "threads", "reused")}
        for name, tasks in stages.items()
    }


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(_FORMATS)
    environment.globals |= {
        "charts": charts,
        "confidence": CONFIDENCE,
        "method_titles": _METHOD_TITLES,
        "source_titles": {source.name: source.title for source in SOURCES}
        | {GLOBAL: "what no context explains"},
    }
    environment.globals["show"] = environment.get_template("parts.html").module
    return environment
