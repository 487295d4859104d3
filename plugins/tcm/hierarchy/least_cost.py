"""The slides' builder: each tag in turn goes where the tree's summed distances grow least."""

from typing import NamedTuple

import numpy as np

from tcm.hierarchy.tree import LEAST_SIMILARITY, ROOT
from tcm.kernels import lean_kernel
from tcm.rows import Rows

TOP_LEVEL = 6  # as on slide 28


class Growing(NamedTuple):
    """A tree that tags are being inserted into."""

    parents: np.ndarray
    edges: np.ndarray
    depths: np.ndarray  # 0 until the tag is placed
    sizes: np.ndarray  # tags in each subtree

    @classmethod
    def empty(cls, tags: int) -> "Growing":
        counts = np.zeros((2, tags), np.int32)
        return cls(np.full(tags, ROOT, np.int32), np.zeros(tags), *counts)


def least_cost(
    similarity: Rows, order: np.ndarray, depth_weight: float = 1.0, level_rule: bool = False
) -> np.ndarray:
    """Each tag's parent. With `level_rule`, a tag joins the deepest level or starts the next."""
    tree = Growing.empty(len(order))
    for tag in order[:TOP_LEVEL]:
        others, weights = similarity.row(tag)
        closest = weights[np.isin(others, order[:TOP_LEVEL])].max(initial=LEAST_SIMILARITY)
        insert(tree, tag, ROOT, 1 / float(closest))
    _insert_rest(tree, similarity, order, depth_weight, level_rule)
    return tree.parents


@lean_kernel
def insert(tree: Growing, tag: int, parent: int, edge: float) -> None:
    tree.parents[tag] = parent
    tree.edges[tag] = edge
    tree.depths[tag] = 1 if parent == ROOT else tree.depths[parent] + 1
    while tag != ROOT:
        tree.sizes[tag] += 1
        tag = tree.parents[tag]


@lean_kernel
def added_cost(tree: Growing, placed: int, parent: int, edge: float) -> float:
    """A new tag's summed distance to the `placed` tags, less the root's, which no choice moves.

    Each edge down from the root leads toward the tags below it, and away from all the others.
    """
    cost = placed * edge
    while parent != ROOT:
        cost += tree.edges[parent] * (placed - 2 * tree.sizes[parent])
        parent = tree.parents[parent]
    return cost


@lean_kernel
def depth_term(depth: int, nodes: int) -> float:
    return depth / np.log10(nodes)


@lean_kernel
def _insert_rest(
    tree: Growing, similarity: Rows, order: np.ndarray, depth_weight: float, level_rule: bool
) -> None:
    deepest = order[0]
    for placed in range(TOP_LEVEL, len(order)):
        tag = order[placed]
        shallowest = max(tree.depths[deepest] - 1, 1) if level_rule else 1
        best_cost, best_parent, best_edge = np.inf, ROOT, 1 / LEAST_SIMILARITY
        for entry in range(similarity.starts[tag], similarity.starts[tag + 1]):
            parent, edge = similarity.columns[entry], 1 / np.float64(similarity.values[entry])
            if tree.depths[parent] >= shallowest:
                # Per placed tag, or the depth term would fade as the tree grows.
                cost = added_cost(tree, placed, parent, edge) / placed
                cost += depth_weight * depth_term(tree.depths[parent] + 1, placed + 1)
                if cost < best_cost:
                    best_cost, best_parent, best_edge = cost, parent, edge
            elif tree.depths[parent] and best_parent == ROOT:
                best_parent = tree.parents[deepest]  # The rule holds, though it bars its kin.
        insert(tree, tag, best_parent, best_edge)
        if tree.depths[tag] > tree.depths[deepest]:
            deepest = tag
