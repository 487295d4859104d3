"""Every setting once: its type, default, bounds and help.

`settings.toml`, `--set`, Airflow's trigger form and the docs are all derived from this class.
"""

import difflib
import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import Field, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from tcm.errors import TcmError
from tcm.schema import conformed, parsed

PROFILE_PARTS = ("description", "messages", "follows")
_LARGEST_INTEGER = 2**31 - 1


def _setting(default: Any, section: str, description: str, **schema: Any) -> Any:
    """A field whose metadata holds a JSON Schema, which is what Airflow's form takes."""
    kinds = {bool: "boolean", int: "integer", float: "number", str: "string", tuple: "array"}
    schema = {"type": kinds[type(default)], **schema}
    if schema["type"] == "integer":
        schema.setdefault("maximum", _LARGEST_INTEGER)
    if schema["type"] == "array":
        schema.setdefault("items", {"type": "string"})
    metadata = {"section": section, "description": description, "schema": schema}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    encoding: str = _setting(
        "auto", "Dumps", "Encoding of text files. `auto` tells UTF-8, UTF-16 and GBK apart."
    )
    columns: Mapping[str, str] = field(
        default_factory=dict,
        metadata={
            "section": "Dumps",
            "description": 'Your names for our columns, such as `users.user_id = "uid"`.',
            "schema": {"type": "object", "additionalProperties": {"type": "string"}},
        },
    )
    max_rejected_share: float = _setting(
        0.05, "Dumps", "A dump fails when a table has a larger share of rejected rows.",
        minimum=0, maximum=1,
    )  # fmt: skip
    message_dumps: int = _setting(
        0, "Dumps", "Use the messages of this many latest dumps. 0 uses all.", minimum=0
    )

    user_tags_over: int = _setting(
        2, "Filter", "Learn from users with more tags than this.", minimum=0
    )
    tag_count_over: int = _setting(
        500, "Filter", "Keep tags that more users than this have.", minimum=0
    )
    required_sources: tuple[str, ...] = _setting(
        ("auto",), "Filter",
        "What a complete profile has. `auto` is each part that a quarter or more of the tagged "
        "users have; an empty list requires nothing.",
        items={"type": "string", "enum": ["auto", *PROFILE_PARTS]},
    )  # fmt: skip

    model: str = _setting(
        "tcm-plus", "Model", "`tcm-plus` is the most accurate; `tcm` is the paper's, exactly.",
        enum=["tcm-plus", "tcm"],
    )  # fmt: skip
    top: int = _setting(
        10, "Model", "Suggestions to publish for each user.", minimum=1, maximum=100
    )
    blocked_tags: tuple[str, ...] = _setting((), "Model", "Tags never to suggest or recommend.")
    alpha: float = _setting(
        10.0, "Model", "The paper's model: strength of the prior on a user's correspondences.",
        minimum=1e-6, maximum=1e6,
    )  # fmt: skip
    beta: float = _setting(
        0.1, "Model", "The paper's model: smoothing of a correspondence's tags.",
        minimum=1e-6, maximum=1e6,
    )  # fmt: skip
    sweeps: int = _setting(
        15, "Model", "The paper's model: Gibbs sweeps.", minimum=1, maximum=10_000
    )
    folds: int = _setting(5, "Model", "Folds of the evaluation.", minimum=2, maximum=20)
    seed: int = _setting(0, "Model", "One seed gives one result, at any thread count.", minimum=0)

    tree_method: str = _setting(
        "auto", "Tree", "How the published tree is built.",
        enum=["auto", "least-cost", "correspondences", "heymann", "subsumption"],
    )  # fmt: skip
    tag_ranking: str = _setting(
        "information", "Tree", "The order of insertion: I(t) or Lr(t).",
        enum=["information", "learned"],
    )  # fmt: skip
    tree_level_rule: bool = _setting(
        False, "Tree", "The least-cost tree: insert at the two deepest levels only."
    )
    tree_depth_weight: float = _setting(
        1.0, "Tree", "The least-cost tree: weight of the depth term.", minimum=0, maximum=1e6
    )
    known_tree: str = _setting(
        "", "Tree", "A CSV file of `tag, parent` to score the trees against. It shapes nothing."
    )

    threads: int = _setting(
        0, "Operations", "Threads a task may use. 0 takes the task's share of the cores.",
        minimum=0, maximum=1024,
    )  # fmt: skip
    memory_gb: float = _setting(
        4.0, "Operations", "Memory a task's SQL may use before it spills to disk.",
        minimum=0.25, maximum=1e6,
    )  # fmt: skip
    shard_users: int = _setting(
        250_000, "Operations", "Users that one suggesting task scores.", minimum=1
    )
    keep_releases: int = _setting(5, "Operations", "Releases to keep.", minimum=2)
    keep_runs: int = _setting(3, "Operations", "Finished runs whose stages are kept.", minimum=1)
    max_user_loss: float = _setting(
        0.2, "Operations", "Hold a release that has lost this share of the previous one's users.",
        minimum=0, maximum=1,
    )  # fmt: skip
    max_f_loss: float = _setting(
        0.1, "Operations", "Hold a release that has lost this share of the previous one's F@10.",
        minimum=0, maximum=1,
    )  # fmt: skip
    ingest_schedule: str = _setting(
        "@hourly", "Schedule", "When to look in the inbox: a cron expression or a preset."
    )
    compare_schedule: str = _setting(
        "@weekly", "Schedule", "When to compare the methods. Empty means by hand only."
    )
    waiting_hours: float = _setting(
        24.0, "Schedule", "Report a dump that has had no `_SUCCESS` for this long.",
        minimum=0, maximum=1e6,
    )  # fmt: skip
    notify_email: tuple[str, ...] = _setting(
        (), "Schedule", "Addresses told of a failure, through Airflow's `smtp_default` connection."
    )

    @property
    def thread_count(self) -> int:
        return self.threads or usable_cores()

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with `changes`, each checked against its definition."""
        checked = {key: _checked(_definition(key), value) for key, value in changes.items()}
        return replace(self, **checked)

    def as_json(self) -> dict[str, Any]:
        return json.loads(json.dumps(asdict(self)))


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def read_settings(file: Path) -> Settings:
    """The defaults, then `file` if it exists."""
    if not file.exists():
        return Settings()
    try:
        return Settings().updated(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError as error:
        raise TcmError(f"{file} is not UTF-8. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, TcmError) as error:
        raise TcmError(f"{file}: {error}") from error


def parse_assignments(assignments: Iterable[str], base: Settings | None = None) -> dict[str, Any]:
    """Checked values for the `KEY=VALUE` texts of `--set`. `columns.NAME` adds to `base`'s."""
    changes: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise TcmError(f"--set takes KEY=VALUE, not {assignment!r}.")
        if (column := key.removeprefix("columns.")) != key:
            earlier = changes.get("columns", base.columns if base else {})
            changes["columns"] = {**earlier, column: text}
            continue
        definition = _definition(key)
        changes[key] = _checked(definition, parsed(definition.metadata["schema"]["type"], text))
    return changes


def _definition(key: str) -> Field[Any]:
    known = {definition.name: definition for definition in fields(Settings)}
    if key not in known:
        nearest = difflib.get_close_matches(key, known, n=1, cutoff=0)[0]
        raise TcmError(f"Unknown setting {key!r}. Did you mean {nearest!r}?")
    return known[key]


def _checked(definition: Field[Any], value: Any) -> Any:
    return conformed(definition.name, definition.metadata["schema"], value)
