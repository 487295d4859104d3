"""A model on users unlike the training ones, and on common and rare tags."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.evaluation.interface import Ranking, Suggester
from tcm.evaluation.metrics import MOST_SUGGESTED, accuracy, hits
from tcm.rows import Rows

EVERYTHING = "all sources"
ONE_SOURCE = {
    "description only": "description",
    "messages only": "messages",
    "follows only": "follows",
}
_HALF_KNOWN = "half of the tags known"
_MOST_USERS = 10_000


class Outcome(NamedTuple):
    """One case's test users."""

    precision_at_1: np.ndarray
    recall: np.ndarray
    f: np.ndarray
    scores: np.ndarray  # of each suggestion
    hits: np.ndarray

    @classmethod
    def of(cls, ranking: Ranking, answers: Rows) -> "Outcome":
        measured = accuracy(ranking.tags, answers)
        is_scored = (ranking.tags >= 0) & (answers.lengths > 0)[:, None]
        return cls(
            measured.precision[:, 0],
            measured.recall[:, -1],
            measured.f[:, -1],
            ranking.scores[is_scored],
            hits(ranking.tags, answers)[is_scored],
        )


class Band(NamedTuple):
    """Counts over the tags of one band of frequency."""

    wanted: int
    suggested: int
    correct: int


def user_cases(model: Suggester, split: Split, users: np.ndarray) -> dict[str, Outcome]:
    """Test users with a part of their context; a case has only those who have that part."""
    random = np.random.default_rng(split.settings.seed)
    users = np.sort(random.permutation(users)[:_MOST_USERS])
    profiles, answers = split.profiles(users), split.answers(users)
    cases: dict[str, tuple[Profiles, Rows]] = {}
    for name, part in ONE_SOURCE.items():
        chosen = np.flatnonzero(getattr(profiles, part).lengths)
        if len(chosen):
            cases[name] = profiles.only(part).take(chosen), answers.take(chosen)
    is_known = random.random(len(answers.columns)) < 0.5
    cases[_HALF_KNOWN] = split.reveal(profiles, answers, is_known)
    return {
        name: Outcome.of(model.rank(shown, MOST_SUGGESTED), wanted)
        for name, (shown, wanted) in cases.items()
    }


def tag_bands(ranking: Ranking, answers: Rows, tag_counts: np.ndarray) -> dict[str, Band]:
    """Common tags are the commonest that make up half of the training occurrences."""
    order = np.argsort(-tag_counts, kind="stable")
    is_common = np.empty(len(order), np.bool_)
    is_common[order] = tag_counts[order].cumsum() - tag_counts[order] < tag_counts.sum() / 2
    suggested = ranking.tags[(ranking.tags >= 0) & (answers.lengths > 0)[:, None]]
    correct = ranking.tags[hits(ranking.tags, answers)]
    return {
        name: Band(*(int(members[tags].sum()) for tags in (answers.columns, suggested, correct)))
        for name, members in {"common": is_common, "rare": ~is_common}.items()
    }
