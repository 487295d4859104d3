"""As much of the tag tree as a page can hold."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

MOST_TAGS = 10_000
DEEPEST = 20  # The level rule makes trees hundreds deep, and browsers limit nesting.


@dataclass
class Node:
    tag: str
    users: int
    below: int = 0  # all descendants, shown or not
    children: list["Node"] = field(default_factory=list)  # those shown, the commonest first


class Outline(NamedTuple):
    top_level: list[Node]
    left_out: int


def outline_of(hierarchy: pa.Table, most_tags: int = MOST_TAGS) -> Outline:
    """The tree level by level, until the limit. So a tag that is shown has its ancestors."""
    order = [("depth", "ascending"), ("users", "descending"), ("tag", "ascending")]
    rows = hierarchy.select(["tag", "parent", "depth", "users"]).sort_by(order).to_pylist()
    nodes = {None: Node("", 0)} | {row["tag"]: Node(row["tag"], row["users"]) for row in rows}
    for row in reversed(rows):
        nodes[row["parent"]].below += 1 + nodes[row["tag"]].below
    shown = [row for row in rows[:most_tags] if row["depth"] <= DEEPEST]
    for row in shown:
        nodes[row["parent"]].children.append(nodes[row["tag"]])
    return Outline(nodes[None].children, len(rows) - len(shown))
