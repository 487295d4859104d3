"""Suggest tags, with evidence, for a crawled user or a new one."""

from argparse import ArgumentParser, Namespace

import tcm
from tcm.cli.printing import print_answer, print_json

_REPEATED = {
    "--message": ("TEXT", "a post they wrote"),
    "--follows": ("ID", "a crawled user they follow"),
    "--follower": ("ID", "a crawled user who follows them"),
    "--tag": ("TAG", "a tag they already have"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--user", metavar="ID", help="a crawled user; the rest adds to the crawl")
    parser.add_argument("--description", default="", metavar="TEXT", help="their description")
    for option, (metavar, meaning) in _REPEATED.items():
        parser.add_argument(
            option, action="append", default=[], metavar=metavar, help=f"{meaning}; may repeat"
        )
    parser.add_argument("--top", type=int, default=10, metavar="N", help="(default: 10)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> None:
    answer = tcm.load(arguments.workspace).suggest(
        user=arguments.user,
        description=arguments.description,
        messages=arguments.message,
        follows=arguments.follows,
        followers=arguments.follower,
        tags=arguments.tag,
        top=arguments.top,
    )
    (print_json if arguments.json else print_answer)(answer)
