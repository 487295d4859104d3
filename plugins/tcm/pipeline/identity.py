"""Digests that tell when work has been done before."""

import hashlib
import json
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import tcm
from tcm.resources import SQL
from tcm.settings import Settings


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@cache
def program_digest() -> str:
    """Changes with the code and the queries, which a version number in a checkout does not."""
    files = [*sorted(Path(tcm.__file__).parent.rglob("*.py")), *sorted(SQL.rglob("*.sql"))]
    return digest([file.read_text("utf-8") for file in files])


def shaping_settings(settings: Settings) -> dict[str, Any]:
    """The settings that can change what a stage writes."""
    values = settings.as_json()
    return {
        field.name: values[field.name]
        for field in fields(settings)
        if field.metadata["section"] not in ("Operations", "Schedule")
        or field.name == "shard_users"
    }
