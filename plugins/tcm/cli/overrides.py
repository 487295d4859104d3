"""The option `--set`, which `tcm run` and `tcm check` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from tcm.settings import Settings, parse_assignments, read_settings
from tcm.workspace import Workspace


def add_set_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE",
        help="change a setting for this command alone; may repeat",
    )  # fmt: skip


def read_overrides(arguments: Namespace) -> tuple[Settings, dict[str, Any]]:
    """The workspace's settings, and what `--set` changes of them."""
    settings = read_settings(Workspace(arguments.workspace).settings_file)
    changes = parse_assignments(arguments.set, settings)
    if changes.get("known_tree"):
        changes["known_tree"] = str(Path(changes["known_tree"]).expanduser().resolve())
    return settings, changes
