"""A tag tree under a virtual root, with a length on each edge."""

import heapq
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tcm.rows import Rows

ROOT = -1
LEAST_SIMILARITY = 1e-3  # keeps the edge between unrelated tags finite


class Tree(NamedTuple):
    parents: np.ndarray  # int32; ROOT at the top level
    edges: np.ndarray  # float64: each tag's distance from its parent

    @classmethod
    def of(cls, parents: np.ndarray, similarity: Rows) -> "Tree":
        """An edge is 1 / W. A top-level tag takes its highest W with another one (slide 28)."""
        tags, others = similarity.owners, similarity.columns
        are_top_level = (parents[tags] == ROOT) & (parents[others] == ROOT)
        counts = (parents[tags] == others) | are_top_level
        closest = np.full(len(parents), LEAST_SIMILARITY)
        np.maximum.at(closest, tags[counts], similarity.values[counts])
        return cls(parents, 1 / closest)

    @property
    def depths(self) -> np.ndarray:
        """1 at the top level."""
        depths = np.ones(len(self.parents), np.int32)
        above = self.parents.copy()
        while (climbing := np.flatnonzero(above != ROOT)).size:
            depths[climbing] += depths[above[climbing]]
            above[climbing] = above[above[climbing]]
        return depths

    def path(self, tag: int) -> list[int]:
        """From the top level down to `tag`."""
        path = []
        while tag != ROOT:
            path.append(tag)
            tag = int(self.parents[tag])
        return path[::-1]

    def shape(self) -> dict[str, int]:
        children = np.bincount(self.parents + 1, minlength=2)
        return {
            "depth": int(self.depths.max()),
            "top_level": int(children[0]),
            "most_children": int(children[1:].max()),
        }


class Walker:
    """Walks a tree outwards from a tag."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def nearest(self, tag: int, count: int) -> dict[int, float]:
        """The `count` tags nearest to `tag` along the edges, and how far each is."""
        found: dict[int, float] = {}
        frontier = [(0.0, tag, tag)]
        while frontier and len(found) < count:
            distance, node, source = heapq.heappop(frontier)
            if node not in (tag, ROOT):
                found[node] = distance
            for edge, neighbour in self._neighbours[node][: count + 2]:
                if neighbour != source:
                    heapq.heappush(frontier, (distance + edge, neighbour, node))
        return found

    @cached_property
    def _neighbours(self) -> dict[int, list[tuple[float, int]]]:
        """Each node's parent and children, the nearest first."""
        parents, edges = self._tree
        order = np.argsort(edges, kind="stable")
        neighbours = defaultdict(list)
        for tag, parent, edge in zip(
            order.tolist(), parents[order].tolist(), edges[order].tolist(), strict=True
        ):
            neighbours[tag].append((edge, parent))
            neighbours[parent].append((edge, tag))
        return dict(neighbours)
