"""Further tags for someone who has entered some tags, some text, or both."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from tcm.hierarchy.relations import Relations, falling
from tcm.hierarchy.tree import Tree, Walker

NEAREST = 30  # candidates from each entered tag
MODEL_CANDIDATES = 50
PSEUDO_TAGS = 5
NO_SCORES = (np.empty(0, np.int32), np.empty(0, np.float32))

Scores = tuple[np.ndarray, np.ndarray]  # tags, and a score for each


class Blend(NamedTuple):
    """The weights of a candidate's signals. The slides' score uses the first two: a and 1 - a."""

    tree: float = 0.0  # mean W with the entered tags, for the tags nearest to them in the tree
    text: float = 0.0  # N(t, text), for the same tags
    together: float = 0.0  # mean P(t | entered tag)
    model: float = 0.0  # the suggesting model's score
    cf: float = 0.0  # the share of the most similar texts that have the tag


class Candidates(NamedTuple):
    tags: np.ndarray
    signals: np.ndarray  # candidates x the fields of `Blend`, each from 0 to 1
    anchors: Sequence[int]  # the entered tags, or else the pseudo-tags
    by_anchor: np.ndarray  # anchors x candidates x the fields of `Blend`: each one's part

    def scored(self, blend: Blend) -> Scores:
        return self.tags, (self.signals * blend).sum(axis=1)


def case_of(entered: int, has_text: bool) -> str:
    """The slides' three cases. Entered tags may also come with no text."""
    case = ("none", "one", "several")[min(entered, 2)]
    return case if has_text else f"{case}-no-text"


class Recommender:
    def __init__(self, tree: Tree, relations: Relations) -> None:
        self._relations = relations
        self._nearest = lru_cache(4096)(partial(Walker(tree).nearest, count=NEAREST))

    def candidates(
        self,
        entered: Sequence[int],
        mentions: Mapping[int, float],
        model: Scores = NO_SCORES,
        cf: Scores = NO_SCORES,
    ) -> Candidates:
        """`mentions` counts the tags in the text. `model` and `cf` are what those suggest."""
        users = self._relations.users
        pseudo_tags = sorted(mentions, key=lambda tag: (-mentions[tag], -users[tag], tag))
        anchors = entered or pseudo_tags[:PSEUDO_TAGS]
        near = {*anchors, *(tag for anchor in anchors for tag in self._nearest(anchor))}
        rows = [self._related(anchor) for anchor in anchors]
        likeliest = (others[falling(chances)[:NEAREST]].tolist() for others, _, chances in rows)
        pool = near.union(model[0].tolist(), cf[0].tolist(), *likeliest)
        tags = np.array(sorted(pool - {*entered}), np.int32)
        is_near = np.array([tag in near for tag in tags.tolist()], bool)

        by_anchor = np.zeros((len(anchors), len(tags), len(Blend._fields)))
        tree, _, together, *_ = np.moveaxis(by_anchor, 2, 0)
        for place, (others, similarity, chances) in enumerate(rows):
            tree[place] = _spread(others, similarity, tags) + (tags == anchors[place])
            together[place] = _spread(others, chances, tags) / len(anchors)
        tree *= is_near
        tree /= _scale(tree.sum(axis=0))

        signals = by_anchor.sum(axis=0)
        _, text, _, by_model, by_cf = signals.T
        text += is_near * [mentions.get(tag, 0.0) for tag in tags.tolist()]
        text /= _scale(text)
        by_model += _spread(*model, tags)
        by_cf += _spread(*cf, tags)
        return Candidates(tags, signals, anchors, by_anchor)

    def _related(self, tag: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The tags that `tag` meets, their W, and P(each | tag)."""
        relations = self._relations
        shared = relations.similarity._replace(values=relations.shared).row(tag)[1]
        return *relations.similarity.row(tag), shared / relations.users[tag]


def best(scores: Scores, top: int, without: Sequence[int] = ()) -> np.ndarray:
    """The places of the `top` highest scores above zero, leaving out the tags in `without`."""
    tags, values = scores
    order = falling(values)[: top + len(without)]
    return order[(values[order] > 0) & ~np.isin(tags[order], without)][:top]


def _spread(tags: np.ndarray, values: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """The value of each of the sorted tags `onto`, or 0."""
    spread = np.zeros(len(onto))
    if len(onto):
        places = np.searchsorted(onto, tags).clip(max=len(onto) - 1)
        is_there = onto[places] == tags
        spread[places[is_there]] = values[is_there]
    return spread


def _scale(values: np.ndarray) -> float:
    return values.max(initial=0) or 1.0
