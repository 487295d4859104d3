"""Write a generated dump, with planted correspondences and a planted tree."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tcm.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="a new or empty folder")
    parser.add_argument(
        "--users", type=int, metavar="N", help="2000000 is the paper's size (default: a quick one)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="(default: 0)")


def main(arguments: Namespace) -> None:
    from tcm.dumps.sample import DEFAULT_USERS, TREE_FILE, tag_count_for, write_sample

    out = arguments.out
    users = DEFAULT_USERS if arguments.users is None else arguments.users
    planted = write_sample(out, users, arguments.seed)
    command = ["tcm", "run", str(out)]
    if tag_count_for(users) != Settings().tag_count_over:
        command += ["--set", f"tag_count_over={tag_count_for(users)}"]
    print(f"Wrote {users:,} made-up users to {out}.")
    print(f"The tree of their {len(planted.tags):,} tags is in {out / TREE_FILE}.")
    print(f"Next: {shlex.join(command)}")
