"""Write the suggestions or the hierarchy as CSV, JSON Lines or SKOS."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import tcm

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".ttl": "skos"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", choices=["suggestions", "hierarchy"])
    parser.add_argument(
        "--format",
        choices=["csv", "jsonl", "skos"],
        help="skos is Turtle, for the hierarchy (default: by --output's ending, else csv)",
    )
    parser.add_argument("--output", metavar="FILE", help="(default: standard output)")


def main(arguments: Namespace) -> None:
    output = arguments.output or "-"
    form = arguments.format or _FORMAT_OF_SUFFIX.get(Path(output).suffix.lower(), "csv")
    target = sys.stdout.buffer if output == "-" else output
    tcm.load(arguments.workspace).export(arguments.table, form, target)
