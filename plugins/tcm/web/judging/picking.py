"""Slides 40 to 44: pick 3 of 15 tags from a cloud or a tree, against the clock."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean
from typing import NamedTuple

from tcm.errors import TcmError
from tcm.records import TreeNode
from tcm.release import Release
from tcm.web.judging.store import Record
from tcm.web.judging.subjects import Subject

VIEWS = ("cloud", "heymann", "tree")
OFFERED = 15
PICKED = 3


class Timings(NamedTuple):
    first_selection_seconds: float
    completion_seconds: float
    mean_interval_seconds: float
    deselections: float


@dataclass(frozen=True)
class ViewResult:
    view: str
    judgements: int
    means: dict[str, float]  # of the four `Timings`


COLUMNS = ("time", "trial", "judge", "release", "view", "picked", *Timings._fields)


def next_view(judgements: list[Record], judge: str, random: Random) -> str:
    """The one that this judge has done least, so that a quick judge favours none."""
    done = Counter(each["view"] for each in judgements if each["judge"] == judge)
    return min(VIEWS, key=lambda view: (done[view], random.random()))


def offer(release: Release, subject: Subject, view: str) -> list[TreeNode]:
    """The same tags whatever the view: those recommended, then the most general."""
    answer = release.recommend(subject.tags, subject.text, OFFERED)
    if not answer.suggestions:
        return []
    nodes = release.tree(method="heymann" if view == "heymann" else "default")
    tags = [found.tag for found in answer.suggestions]
    tags += [node.tag for node in sorted(nodes, key=lambda node: node.rank)[: 2 * OFFERED]]
    chosen = [tag for tag in dict.fromkeys(tags) if tag not in subject.tags][:OFFERED]
    shown = pruned(nodes, set(chosen))
    if view == "cloud":
        shown.sort(key=lambda node: node.tag.casefold())
        shown = [replace(node, parent=None, depth=1) for node in shown]
    return shown if len(shown) > PICKED else []


def pruned(nodes: list[TreeNode], kept: set[str]) -> list[TreeNode]:
    """A depth-first tree cut down to the `kept` tags, each under its nearest kept ancestor."""
    nearest: dict[str | None, TreeNode | None] = {None: None}
    found = []
    for node in nodes:
        above = nearest[node.tag] = nearest[node.parent]
        if node.tag in kept:
            parent, depth = (above.tag, above.depth + 1) if above else (None, 1)
            found.append(replace(node, parent=parent, depth=depth))
            nearest[node.tag] = found[-1]
    return found


def judged(trial: Record, clicks: Sequence[tuple[str, float]]) -> Record:
    """Replay the clicks, each a tag and its time. A click on a selected tag deselects it."""
    picked: list[str] = []
    selections, latest = [], 0.0
    for tag, seconds in clicks:
        if tag not in trial["offered"] or seconds < latest:
            raise TcmError("Clicks must be on the trial's tags, and in order of time.")
        latest = seconds
        if tag in picked:
            picked.remove(tag)
        else:
            picked.append(tag)
            selections.append(seconds)
    if len(picked) != PICKED:
        raise TcmError(f"Pick {PICKED} tags, not {len(picked)}.")
    timings = Timings(
        first_selection_seconds=selections[0],
        completion_seconds=latest,
        mean_interval_seconds=(selections[-1] - selections[0]) / (len(selections) - 1),
        deselections=len(clicks) - len(selections),
    )
    return trial | {"clicks": clicks, "picked": picked, **timings._asdict()}


def results(judgements: list[Record]) -> list[ViewResult]:
    by_view = defaultdict(list)
    for judgement in judgements:
        by_view[judgement["view"]].append(judgement)
    return [
        ViewResult(view, len(group), {key: fmean(j[key] for j in group) for key in Timings._fields})
        for view, group in sorted(by_view.items())
    ]


def rows(judgement: Record) -> Iterator[Record]:
    yield judgement | {"picked": "; ".join(judgement["picked"])}
