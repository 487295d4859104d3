"""Airflow's trigger form, derived from the settings."""

from collections.abc import Mapping
from dataclasses import Field, fields
from typing import Any

from airflow.sdk import Param

from tcm.settings import Settings

_EMPTY: dict[str, Any] = {"string": "", "array": [], "object": {}}


def trigger_form(settings: Settings, dumps_help: str) -> dict[str, Param]:
    """A field for the dumps, and one for each setting that a single run can change."""
    values = settings.as_json()
    form = {"dumps": Param([], dumps_help, type=["array", "null"], items={"type": "string"})}
    for field in fields(Settings):
        if field.metadata["section"] != "Schedule":
            schema = dict(field.metadata["schema"])
            if _may_be_empty(field):  # The form insists on a value unless null is allowed.
                schema["type"] = [schema["type"], "null"]
            if choices := schema.get("items", {}).get("enum"):
                schema["examples"] = choices
            form[field.name] = Param(
                values[field.name],
                description_md=field.metadata["description"],
                section=field.metadata["section"],
                **schema,
            )
    return form


def read_form(conf: Mapping[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """The dumps, and the changes to the settings, that a run was triggered with."""
    changes = dict(conf)
    dumps = [dump.strip() for dump in changes.pop("dumps", None) or [] if dump.strip()]
    for field in fields(Settings):
        if _may_be_empty(field) and changes.get(field.name, "") is None:
            changes[field.name] = _EMPTY[field.metadata["schema"]["type"]]
    return dumps, changes


def _may_be_empty(field: Field[Any]) -> bool:
    return field.default == "" or field.metadata["schema"]["type"] in ("array", "object")
