"""Show the tag tree, or the part above and below one tag, with each tag's users."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

import tcm
from tcm.cli.printing import print_json, printable
from tcm.errors import TcmError
from tcm.records import TreeNode


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tag", nargs="?", metavar="TAG")
    parser.add_argument(
        "--depth", type=int, default=math.inf, metavar="N", help="stop N levels from the top"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> None:
    if arguments.depth < 1:
        raise TcmError(f"--depth must be 1 or more, not {arguments.depth}.")
    nodes = tcm.load(arguments.workspace).tree(arguments.tag)
    nodes = [node for node in nodes if node.depth <= arguments.depth]
    if arguments.json:
        print_json(nodes)
    else:
        print("\n".join(drawn(nodes)))


def drawn(nodes: Sequence[TreeNode]) -> Iterator[str]:
    """A line for each of `nodes`, which come depth first."""
    last_child = {node.parent: node.tag for node in nodes}
    margins: dict[str, str] = {}
    for node in nodes:
        branch = margins[node.tag] = ""
        if node.parent is not None:
            is_last = last_child[node.parent] == node.tag
            branch = margins[node.parent] + ("└─ " if is_last else "├─ ")
            margins[node.tag] = margins[node.parent] + ("   " if is_last else "│  ")
        yield f"{branch}{printable(node.tag)} ({node.users:,})"
