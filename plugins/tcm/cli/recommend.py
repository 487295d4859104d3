"""Recommend further tags for some tags, some text, or both."""

from argparse import ArgumentParser, Namespace

import tcm
from tcm.cli.printing import print_answer, print_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tag", action="append", default=[], help="a tag already entered; repeat it for more"
    )
    parser.add_argument("--text", default="", help="the text being tagged")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="(default: 10)")
    parser.add_argument(
        "--method",
        help="tree, model, cf, pmm or popular (default: the blend that validation found best)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> None:
    answer = tcm.load(arguments.workspace).recommend(
        arguments.tag, arguments.text, arguments.top, arguments.method
    )
    (print_json if arguments.json else print_answer)(answer)
