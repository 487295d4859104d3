"""Slides 45 to 47: rate each recommended tag from 1 to 5, and score the methods by NDCG."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean

from tcm.errors import TcmError
from tcm.hierarchy.ndcg import ndcg
from tcm.release import Release
from tcm.web.judging.store import Record
from tcm.web.judging.subjects import Subject

METHODS = ("default", "tree", "cf", "pmm")
TOP = 5
COLUMNS = ("time", "trial", "judge", "release", "method", "rank", "tag", "rating", "ndcg")


@dataclass(frozen=True)
class MethodResult:
    method: str
    judgements: int
    ndcg: float


def recommendations(release: Release, subject: Subject) -> dict[str, list[str]]:
    answers = {name: release.recommend(subject.tags, subject.text, TOP, name) for name in METHODS}
    return {name: [found.tag for found in answer.suggestions] for name, answer in answers.items()}


def pool(recommended: Mapping[str, list[str]]) -> list[str]:
    """Each tag once, in an order that tells nothing of who recommended it."""
    return sorted(set().union(*recommended.values()))


def judged(trial: Record, ratings: Mapping[str, int]) -> Record:
    if sorted(ratings) != pool(trial["recommended"]):
        raise TcmError("Rate each of the trial's tags, and no other.")
    return trial | {"ratings": ratings}


def score(judgement: Record, method: str) -> float:
    """NDCG against the best five tags of the whole pool, so that all methods share one ideal."""
    ratings = judgement["ratings"]
    ideal = sorted(ratings.values(), reverse=True)[:TOP]
    return float(ndcg([ratings[tag] for tag in judgement["recommended"][method]], ideal))


def results(judgements: list[Record]) -> list[MethodResult]:
    return [
        MethodResult(method, len(judgements), fmean(score(each, method) for each in judgements))
        for method in METHODS
        if judgements
    ]


def rows(judgement: Record) -> Iterator[Record]:
    """One for each tag of each method. A method that offered none has one, with no tag."""
    for method, tags in judgement["recommended"].items():
        row = judgement | {"method": method, "ndcg": score(judgement, method)}
        for rank, tag in enumerate(tags, 1):
            yield row | {"rank": rank, "tag": tag, "rating": judgement["ratings"][tag]}
        if not tags:
            yield row
