"""The default builder: a tag goes under the closest broader tag whose branch really includes it.

docs/hierarchy.md gives the reason for each step.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from tcm.hierarchy.heads import heads
from tcm.hierarchy.relations import Relations, best_of_each, falling
from tcm.hierarchy.tree import ROOT
from tcm.rows import Rows, positions

DEEPEST = 8
_ALWAYS_ROOM_FOR = 30  # children, however few the tags
_SIGNIFICANT = 1.65  # standard deviations above chance: a one-sided test at 5%
_MOST_CHANCE = 0.3  # the share of a tag's documents that chance may explain
_DISCOUNT = 0.25  # the power of a tag's mass by which mere commonness is taken out
_OWN_LINK = 0.5  # of a tag's mass counts as a link, so frequency decides where links are few
_PARENT_SHARE = 0.5  # of the inclusion that a tag's children usually have in it
_ANCESTOR_SHARE = 0.25
_DOUBT = 2  # standard deviations by which a count may have been unlucky


def nest(relations: Relations, words: Sequence[Sequence[str]]) -> np.ndarray:
    """Each tag's parent. `words` are those of each tag's name."""
    nesting = _Nesting(relations)
    most_children = max((relations.size - 1) // 10, _ALWAYS_ROOM_FOR)
    children: Counter[int] = Counter()
    parents = np.empty(relations.size, np.int32)
    for tag, named in zip(nesting.order.tolist(), heads(words, nesting.order), strict=True):
        is_top_crowded = children[ROOT] >= max(relations.size**0.5, _ALWAYS_ROOM_FOR)
        with_room = (
            parent
            for parent in nesting.choices(tag, named, is_top_crowded)
            if len(nesting.paths[parent]) < DEEPEST and children[parent] < most_children
        )
        parents[tag] = parent = next(with_room, ROOT)
        nesting.paths[tag] = (*nesting.paths[parent], tag)
        children[parent] += 1
    return parents


class _Nesting:
    def __init__(self, relations: Relations) -> None:
        related, discount = relations.similarity, relations.mass.clip(min=1e-9) ** _DISCOUNT
        # A tag on nearly every document cannot exceed chance, yet it is the broadest of all.
        surprise, excess = _beyond_chance(relations, _MOST_CHANCE)
        # The square root makes many modest links count for more than a few strong ones.
        support = np.bincount(related.columns, np.sqrt(excess), relations.size)
        breadth = (support + np.sqrt(_OWN_LINK * relations.mass)) / discount
        self.order = np.lexsort((-relations.users, -breadth)).astype(np.int32)
        self.paths: dict[int, tuple[int, ...]] = {ROOT: ()}

        places = positions(self.order, relations.size)
        shortfall = (surprise - _SIGNIFICANT).clip(max=0)
        excess += _beyond_chance(relations, 1)[1]  # As a parent, that tag gets half the credit.
        strengths = np.where(excess > 0, excess / discount[related.columns], shortfall)
        is_broader = places[related.columns] < places[related.owners]
        self._links = related._replace(values=strengths).where(is_broader)
        self._shared = related._replace(values=relations.shared)
        self._usual = _usual_inclusion(relations, self._links).tolist()
        self._users = relations.users.tolist()
        self._breadth = breadth.tolist()

    def choices(self, tag: int, named: list[int], is_top_crowded: bool) -> Iterator[int]:
        """Parents for `tag`, the best first. Those after the root are for when it is full."""
        shared = dict(zip(*(part.tolist() for part in self._shared.row(tag)), strict=True))
        yield from (head for head in named if head in shared)
        broader, strengths = self._links.row(tag)
        ranked = broader[falling(strengths)].tolist()
        strong = ranked[: np.count_nonzero(strengths > strengths.max(initial=0) / 2)]
        yield from (parent for parent in strong if self._includes(parent, tag, shared))
        if is_top_crowded:
            yield from strong
        yield ROOT
        yield from ranked

    def _includes(self, parent: int, tag: int, shared: dict[int, float]) -> bool:
        """Whether `tag` meets `parent`, and each tag above that, about as their children do."""
        users, breadth = self._users, self._breadth
        # A tag nearly as common and as broad as the parent may be its peer, so it must prove more.
        # A far smaller one simply follows it.
        standing = min(users[tag] / users[parent], breadth[tag] / breadth[parent])
        parent_share, ancestor_share = max(standing, _PARENT_SHARE), min(standing, _ANCESTOR_SHARE)
        for above in self.paths[parent]:
            share = parent_share if above == parent else ancestor_share
            met = shared.get(above, 0)
            if met + _DOUBT * (met + 1) ** 0.5 < share * self._usual[above] * users[tag]:
                return False
        return True


def _beyond_chance(relations: Relations, most_chance: float) -> tuple[np.ndarray, np.ndarray]:
    """Each relation's z-score, and its affinity beyond chance where that is significant."""
    explained = relations.chance_shared / relations.users[relations.similarity.owners]
    leniency = most_chance / explained.clip(min=most_chance)
    expected = relations.chance_shared * leniency
    surprise = 2 * (np.sqrt(relations.shared + 3 / 8) - np.sqrt(expected + 3 / 8))  # Anscombe
    excess = (relations.affinity - relations.chance_affinity * leniency).clip(min=0)
    return surprise, excess * (surprise > _SIGNIFICANT)


def _usual_inclusion(relations: Relations, links: Rows) -> np.ndarray:
    """Each tag's mean P(tag | child), if each child took its strongest link.

    It is low for a tag that people often leave unsaid, which is then not held against it.
    """
    tags, others = relations.similarity.owners, relations.similarity.columns
    is_parent = best_of_each(links.where(links.values > 0))[tags] == others
    inclusion = relations.shared[is_parent] / relations.users[tags[is_parent]]
    children = np.bincount(others[is_parent], minlength=relations.size)
    return np.bincount(others[is_parent], inclusion, relations.size) / children.clip(min=1)
