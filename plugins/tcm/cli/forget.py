"""Take a dump off the ledger. Its files are left alone."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tcm.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dump", type=Path, metavar="DUMP", help="its name, or its path, in the inbox"
    )


def main(arguments: Namespace) -> None:
    from tcm.pipeline.ledger import Ledger

    with Ledger.edit(Workspace(arguments.workspace)) as ledger:
        ledger.forget(arguments.dump.name)
    print(f"Forgot {arguments.dump.name}. The next build leaves it out; `tcm run` starts one now.")
