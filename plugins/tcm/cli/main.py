"""Tag suggestions with evidence, and a tag hierarchy, from crawls of a social network."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from tcm.cli.printing import printable
from tcm.errors import TcmError
from tcm.workspace import Workspace

VERBS = (
    "run", "up", "compare", "suggest", "recommend", "explain", "tree", "export",
    "sample", "check", "accept", "rollback", "forget",
)  # fmt: skip


def build_parser() -> argparse.ArgumentParser:
    """Each verb is a module here, whose docstring is its help and which imports nothing heavy."""
    parser = argparse.ArgumentParser(prog="tcm", description=__doc__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for verb in VERBS:
        module = import_module(f"tcm.cli.{verb}")
        command = commands.add_parser(verb, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument(
            "--workspace",
            type=lambda text: Workspace(text).root,
            default=Workspace().root,
            metavar="DIR",
            help="where runs and releases are kept (default: $TCM_WORKSPACE, else ./workspace)",
        )
        command.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal's encoding may lack a tag's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = arguments.main(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As in `tcm export | head`. Python would flush, and fail, at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (TcmError, OSError) as error:
        print(*map(printable, f"tcm: {error}".split("\n")), sep="\n", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("tcm: interrupted.", file=sys.stderr)
        return 128 + signal.SIGINT
