"""Reading and checking a value by the part of JSON Schema that the settings use."""

import math
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from tcm.errors import TcmError


def parsed(kind: str, text: str) -> Any:
    """What `text` on a command line stands for. It is not checked yet."""
    if kind == "string":
        return text
    if kind == "array" and not text.startswith("["):
        return [item.strip() for item in re.split("[,，]", text) if item.strip()]
    try:
        return tomllib.loads(f"value = {text.lower() if kind == 'boolean' else text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def conformed(name: str, schema: Mapping[str, Any], value: Any) -> Any:
    """`value` as a setting holds it, or an error that says what `name` takes."""
    match schema["type"], value:
        case "boolean", bool():
            return value
        case "string", str() if value in schema.get("enum", [value]):
            return value
        case ("integer", int()) | ("number", int() | float()) if not isinstance(value, bool):
            if schema["minimum"] <= value <= schema.get("maximum", math.inf):
                return float(value) if schema["type"] == "number" else value
        case "array", list() | tuple():
            return tuple(conformed(f"Each item of {name}", schema["items"], v) for v in value)
        case "object", Mapping():
            item = schema["additionalProperties"]
            return {k: conformed(f"{name}.{k}", item, v) for k, v in _flattened(value).items()}
    raise TcmError(f"{name} must be {expectation(schema)}, not {value!r}.")


def _flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads `users.user_id` as nested tables; the setting holds it as one key."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        is_table = isinstance(value, Mapping)
        flat |= _flattened(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return flat


def expectation(schema: Mapping[str, Any]) -> str:
    """What a schema allows, in words."""
    if "enum" in schema:
        return "one of " + ", ".join(schema["enum"])
    if "minimum" not in schema:
        words = {"boolean": "true or false", "string": "text", "array": "a list"}
        return words.get(schema["type"], "a table")
    number = "a whole number" if schema["type"] == "integer" else "a number"
    return f"{number} from {schema['minimum']:,} to {schema['maximum']:,}"
