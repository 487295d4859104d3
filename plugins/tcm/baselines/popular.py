"""The commonest tags, for everyone."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method, Ranking


class Popular(NamedTuple):
    shares: np.ndarray  # of the training users who have each tag

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        best = np.argsort(-self.shares, kind="stable")[:top]
        ranking = Ranking.empty(profiles.size, top)
        ranking.tags[:, : len(best)] = best
        ranking.scores[:, : len(best)] = self.shares[best]
        return ranking


def fit(split: Split) -> Popular:
    return Popular(split.tag_counts / max(len(split.users), 1))


POPULAR = Method("popular", fit)
