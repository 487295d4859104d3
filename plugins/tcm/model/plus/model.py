"""Suggesting with the default model."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.evaluation.interface import Ranking
from tcm.model.base import Batch, Model
from tcm.model.evidence import Grounds
from tcm.model.plus.candidates import CANDIDATES, FEATURES
from tcm.model.plus.network import Network
from tcm.model.plus.views import Describer, Views, trimmed_batch


class Parameters(NamedTuple):
    views: Views
    network: Network
    tuned: dict[str, dict[str, float]]  # for each source: passes, beta, and its F@10 alone
    assigned: np.ndarray  # each tag's expected counts, summed; a source's mean


class PlusModel(Model):
    """A score is the probability that the user would choose the tag."""

    def __init__(self, parameters: Parameters, everyone: Profiles, threads: int) -> None:
        self.parameters, self.everyone, self.threads = parameters, everyone, threads
        self.scope, self.tables = parameters.views.scope, parameters.views.tables
        self._describe = Describer(parameters.views)

    def batch(self, profiles: Profiles) -> Batch:
        return trimmed_batch(self.scope, profiles, self.everyone)

    def rank_batch(self, batch: Batch, top: int) -> Ranking:
        tags, features = self._describe(batch, max(top, CANDIDATES))
        scores = self.parameters.network.probabilities(features.reshape(-1, FEATURES))
        scores = np.where(tags >= 0, scores.reshape(tags.shape), np.float32(-1))
        order = np.arange(len(tags))[:, None], np.argsort(-scores, axis=1, kind="stable")[:, :top]
        return Ranking(tags[order], np.maximum(scores[order], 0))

    def explain_batch(self, batch: Batch, top: int) -> tuple[Ranking, Grounds]:
        """A score is shared out among the correspondences by their posterior."""
        ranking = self.rank_batch(batch, top)
        grounds = self.grounds(batch, ranking, self.parameters.views.trust)
        scale = ranking.scores / np.maximum(grounds.totals, np.finfo(np.float32).tiny)
        return ranking, grounds._replace(contributions=grounds.contributions * scale[..., None])
