"""Show a tag's place in the tree, its correspondences and the tags most like it."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict

import tcm
from tcm.cli.printing import print_columns, print_json, printable

_SHOWN_PER_SOURCE = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tag", metavar="TAG")
    parser.add_argument("--json", action="store_true", help="print JSON, with the scores")


def main(arguments: Namespace) -> None:
    explanation = tcm.load(arguments.workspace).explain(arguments.tag)
    if arguments.json:
        print_json(explanation)
        return
    by_source = defaultdict(list)
    for found in explanation.correspondences:
        by_source[found.source].append(found.correspondence)

    print(printable(f"{' > '.join(explanation.path)}  ({explanation.users:,} users)"))
    print("\nCorrespondences, the strongest first:" if by_source else "\nNo correspondence.")
    print_columns(
        ((source, ", ".join(found[:_SHOWN_PER_SOURCE])) for source, found in by_source.items()),
        "  ",
    )
    print("\nSimilar tags:" if explanation.similar else "\nNo similar tag.")
    print_columns(((other.tag, f"{other.score:.3f}") for other in explanation.similar), "  ")
