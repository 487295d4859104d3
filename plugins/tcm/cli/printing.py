"""Answers as the terminal shows them."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any
from unicodedata import category, east_asian_width

from tcm.records import Answer


def print_json(records: Any) -> None:
    print(json.dumps(records, default=asdict, ensure_ascii=False, indent=2))


def print_answer(answer: Answer) -> None:
    """The tags go to standard output, and remarks to standard error."""
    remarks = [f"Unknown id {user!r}." for user in answer.unknown_ids]
    for tag, nearest in answer.unknown_tags.items():
        hint = f" The nearest are: {', '.join(nearest)}." if nearest else ""
        remarks.append(f"Unknown tag {tag!r}.{hint}")
    for remark in filter(None, [*remarks, answer.reason]):
        print(printable(remark), file=sys.stderr)
    print_columns(
        (
            suggestion.tag,
            f"{suggestion.score:.3f}",
            ", ".join(f"{part.source}: {part.correspondence}" for part in suggestion.evidence),
        )
        for suggestion in answer.suggestions
    )


def print_columns(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    table = [[*map(printable, row)] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = (cell + " " * (most - _width(cell)) for cell, most in zip(row, widths, strict=True))
        print((indent + "  ".join(cells)).rstrip())


def printable(text: str) -> str:
    """Users' text must not reach the terminal as a control sequence."""
    return "".join(repr(char)[1:-1] if category(char) == "Cc" else char for char in text)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
