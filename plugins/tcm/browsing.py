"""Answers from a release's tree: recommending, explaining and listing tags."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakMethod

import numpy as np

from tcm import storage
from tcm.corpus.corpus import Corpus
from tcm.dumps.text import fold_tag, words_of
from tcm.errors import NotFoundError, TcmError
from tcm.hierarchy.published import Hierarchy, Tuning
from tcm.hierarchy.recommending import (
    MODEL_CANDIDATES,
    NO_SCORES,
    Blend,
    Candidates,
    Recommender,
    best,
    case_of,
)
from tcm.hierarchy.rivals import RIVALS
from tcm.hierarchy.tree import ROOT
from tcm.hierarchy.vocabulary import Mentions, Spellings
from tcm.records import Answer, Correspondence, Evidence, Explanation, Suggestion, TreeNode
from tcm.settings import Settings

if TYPE_CHECKING:
    import pyarrow as pa

RECOMMENDERS = ("default", "tree", "model", *RIVALS)
TREES = ("default", "heymann")
MOST_TAGS = 100  # entered, and recommended
_NEAREST = 5
_SIMILAR = 10
_EVIDENCE = 3


class Browser:
    """Threads may share one. It maps every file at the start, so it outlives their removal."""

    def __init__(self, folder: Path, settings: Settings, suggest: Callable[..., Answer]) -> None:
        self._hierarchy = storage.load(folder / "model" / "tree", Hierarchy)
        self._tuning = storage.load(folder / "model" / "recommender", Tuning)
        self._words = Corpus.of_release(folder).words
        self._correspondences_file = np.memmap(folder / "correspondences.parquet", mode="r")
        # Its owner's method: a cycle would keep an old release pinned until a full collection.
        self._suggest: Callable[[], Any] = WeakMethod(suggest)
        self._names = self._hierarchy.vocabulary.names
        self._numbers = {tag: place for place, tag in enumerate(self._hierarchy.vocabulary.folded)}
        self._blocked = self._known(settings.blocked_tags)
        self._recommender = Recommender(self._hierarchy.trees["default"], self._hierarchy.relations)

    def recommend(
        self, tags: Sequence[str] = (), text: str = "", top: int = 10, method: str | None = None
    ) -> Answer:
        """Further tags for these tags and this text, by one of `RECOMMENDERS`."""
        method = _one_of(RECOMMENDERS, method)
        tags = [tag for tag in ([tags] if isinstance(tags, str) else tags) if fold_tag(tag)]
        if len(tags) > MOST_TAGS:
            raise TcmError(f"Enter at most {MOST_TAGS} tags, not {len(tags):,}.")
        if not 1 <= top <= MOST_TAGS:
            raise TcmError(f"top must be from 1 to {MOST_TAGS}, not {top}.")
        if not tags and not text.strip():
            return Answer([], reason="There is nothing to go on. Enter a tag or some text.")

        entered = self._known(tags)
        if method in RIVALS:
            found = self._by_rival(method, entered, text, top)
        else:
            found = self._by_blend(method, entered, text, top)
        return Answer(
            found,
            reason=None if found else "No further tag is linked to what was entered.",
            unknown_tags={tag: self.nearest(tag) for tag in tags if not self._known([tag])},
        )

    def explain(self, tag: str) -> Explanation:
        import pyarrow.compute as pc

        number, hierarchy = self._number(tag), self._hierarchy
        rows = self._correspondences.filter(pc.field("tag") == self._names[number]).sort_by("rank")
        others, scores = similar = hierarchy.alike.row(number)
        return Explanation(
            tag=self._names[number],
            users=int(hierarchy.relations.users[number]),
            path=[self._names[above] for above in hierarchy.trees["default"].path(number)],
            correspondences=[
                Correspondence(row["source"], row["correspondence"], row["score"])
                for row in rows.to_pylist()
            ],
            similar=[
                Suggestion(self._names[others[place]], float(scores[place]))
                for place in best(similar, _SIMILAR, self._blocked)
            ],
        )

    def tree(self, tag: str | None = None, method: str | None = None) -> list[TreeNode]:
        """One of `TREES`, depth first and by rank. With `tag`, only what is above or below it."""
        tree, names = self._hierarchy.trees[_one_of(TREES, method)], self._names
        ranks, users = self._hierarchy.ranks.tolist(), self._hierarchy.relations.users.tolist()
        parents, depths = tree.parents.tolist(), tree.depths.tolist()
        children = defaultdict(list)
        for child in np.argsort(ranks)[::-1].tolist():
            children[parents[child]].append(child)

        listed = [] if tag is None else tree.path(self._number(tag))
        waiting = children[listed[-1] if listed else ROOT]
        while waiting:
            listed.append(waiting.pop())
            waiting += children[listed[-1]]
        return [
            TreeNode(
                tag=names[node],
                parent=None if parents[node] == ROOT else names[parents[node]],
                depth=depths[node],
                rank=ranks[node],
                users=users[node],
            )
            for node in listed
        ]

    def nearest(self, tag: str) -> list[str]:
        """The known tags spelled most like `tag`."""
        return [self._names[known] for known in self._spellings.nearest(fold_tag(tag), _NEAREST)]

    def _by_rival(self, rival: str, entered: list[int], text: str, top: int) -> list[Suggestion]:
        tags, values = scores = self._tuning.rivals.score(rival, *self._counted(words_of(text)))
        places = best(scores, top, without=entered + self._blocked)
        return [Suggestion(self._names[tags[place]], float(values[place])) for place in places]

    def _by_blend(self, method: str, entered: list[int], text: str, top: int) -> list[Suggestion]:
        words = words_of(text)
        mentions, (known, counts) = self._mentions.count(Counter(words)), self._counted(words)
        has_text = bool(mentions or len(known))
        if not entered and not has_text:
            return []
        blends = {**self._tuning.blends[case_of(len(entered), has_text)], "model": Blend(model=1)}
        blend = blends[method]

        suggested = self._suggested(entered, text, top) if blend.model else {}
        model = np.fromiter(suggested, np.int32), np.array([s.score for s in suggested.values()])
        cf = self._tuning.rivals.score("cf", known, counts) if blend.cf else NO_SCORES
        candidates = self._recommender.candidates(entered, mentions, model, cf)
        tags, values = scores = candidates.scored(blend)
        found = []
        for place in best(scores, top, without=self._blocked):
            tag = int(tags[place])
            evidence = _strongest(self._evidence(candidates, place, blend, suggested.get(tag)))
            found.append(Suggestion(self._names[tag], float(values[place]), evidence))
        if found or method != "default":
            return found
        return self._by_blend("tree", entered, text, top)  # The text may still name a tag.

    def _suggested(self, entered: list[int], text: str, top: int) -> dict[int, Suggestion]:
        given: dict[str, Any] = {"description": text, "messages": [text] if text else []}
        answer = self._suggest()(
            tags=[self._names[tag] for tag in entered],
            top=max(top, MODEL_CANDIDATES),
            **{self._tuning.text_part: given[self._tuning.text_part]},
        )
        return {self._number(suggestion.tag): suggestion for suggestion in answer.suggestions}

    def _evidence(
        self, candidates: Candidates, place: int, blend: Blend, suggested: Suggestion | None
    ) -> Iterator[Evidence]:
        """The parts of a candidate's score."""
        for anchor, signals in zip(candidates.anchors, candidates.by_anchor, strict=True):
            yield Evidence("tag", self._names[anchor], float(signals[place] @ blend))
        parts = Blend(*(candidates.signals[place] * blend).tolist())
        yield Evidence("text", self._names[candidates.tags[place]], parts.text)
        yield Evidence("text", "similar texts", parts.cf)
        for part in suggested.evidence if suggested else ():
            yield Evidence(part.source, part.correspondence, blend.model * part.contribution)

    def _counted(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        numbers = self._words.find(words)
        return np.unique(numbers[numbers >= 0], return_counts=True)

    def _known(self, tags: Sequence[str]) -> list[int]:
        folded = set(map(fold_tag, tags))
        return sorted(self._numbers[tag] for tag in folded if tag in self._numbers)

    def _number(self, tag: str) -> int:
        if known := self._known([tag]):
            return known[0]
        nearest = ", ".join(self.nearest(tag))
        remedy = f"The nearest are: {nearest}." if nearest else "`tcm tree` lists them."
        raise NotFoundError(f"{tag!r} is not among the release's tags. {remedy}")

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self._hierarchy.vocabulary)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._hierarchy.vocabulary.folded)

    @cached_property
    def _correspondences(self) -> "pa.Table":
        import pyarrow as pa
        import pyarrow.parquet as pq

        return pq.ParquetFile(pa.py_buffer(self._correspondences_file)).read()


def _strongest(evidence: Iterator[Evidence]) -> list[Evidence]:
    ranked = sorted(evidence, key=lambda part: -part.contribution)
    return [part for part in ranked[:_EVIDENCE] if part.contribution > 0]


def _one_of(methods: Sequence[str], method: str | None) -> str:
    if method is not None and method not in methods:
        raise TcmError(f"method must be one of {', '.join(methods)}, not {method!r}.")
    return method or "default"
