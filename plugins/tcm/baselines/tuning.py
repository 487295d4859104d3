"""Choosing a baseline's settings on validation users inside its training split."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split, deal
from tcm.evaluation.interface import Ranking, Suggester
from tcm.evaluation.metrics import MOST_SUGGESTED, mean_f

log = logging.getLogger(__name__)

Choice = dict[str, Any]
_MOST_VALIDATION_USERS = 3_000


class Tuned(NamedTuple):
    suggester: Suggester
    choice: Choice

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        return self.suggester.rank(profiles, top)


def best_choice(split: Split, candidates: Callable[[Split], Iterable[Tuned]]) -> Choice:
    """The choice with the highest F@10 on a tenth of the users, trained without their tags."""
    parts = max(10, len(split.users) // _MOST_VALIDATION_USERS)
    users = deal(split.users, parts, split.settings.seed)[0]
    inner = split.without(users)
    profiles, answers = inner.profiles(users), inner.answers(users)

    def score(candidate: Tuned) -> float:
        f = mean_f(candidate.rank(profiles, MOST_SUGGESTED).tags, answers)
        log.info("%s: F@10 %.4f on validation users", candidate.choice, f)
        return f

    return max(candidates(inner), key=score).choice
