"""Pr(s) for suggesting (section 3.2): each source's own F@10 on validation users, normalised."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import Source
from tcm.corpus.split import Split, deal
from tcm.evaluation.interface import Ranking
from tcm.evaluation.metrics import MOST_SUGGESTED, mean_f
from tcm.model import paper
from tcm.model.paper import PaperModel
from tcm.rows import Rows

log = logging.getLogger(__name__)

_VALIDATION_PARTS = 10
_LIKELIHOOD_USERS = 1000


class Validation(NamedTuple):
    model: PaperModel  # trained without the validation users
    users: np.ndarray
    answers: Rows
    rankings: dict[str, Ranking]  # by each source alone
    source_f: dict[str, float]
    likelihood: list[float]  # after each sweep, if traced

    @property
    def source_weights(self) -> dict[str, float]:
        total = sum(self.source_f.values())
        if total == 0:
            return self.model.parameters.source_weights
        return {name: f / total for name, f in self.source_f.items()}


def validate(split: Split, sources: Sequence[Source], trace: bool = False) -> Validation:
    users = deal(split.users, _VALIDATION_PARTS, split.settings.seed)[0]
    rest = split.without(users)
    likelihood: list[float] = []

    def record(model: PaperModel) -> None:
        likelihood.append(log_likelihood(model, rest, users[:_LIKELIHOOD_USERS]))
        log.info("Sweep %d: held-out log-likelihood %.1f", len(likelihood), likelihood[-1])

    model = paper.train(rest, sources, record if trace else None)
    profiles, answers = rest.profiles(users), rest.answers(users)
    rankings = {
        source.name: model.weighted({source.name: 1}).rank(
            profiles.only(source.part), MOST_SUGGESTED
        )
        for source in sources
    }
    source_f = {name: mean_f(ranking.tags, answers) for name, ranking in rankings.items()}
    return Validation(model, users, answers, rankings, source_f, likelihood)


def log_likelihood(model: PaperModel, split: Split, users: np.ndarray) -> float:
    """Section 5.1.1. A new user draws evenly from the global source and the sources they have."""
    batch, answers = model.batch(split.profiles(users)), split.answers(users)
    counts, beta = model.parameters.global_counts, model.parameters.beta
    global_phi = (counts + beta) / (counts.sum() + len(counts) * beta)
    summed = model.weighted(dict.fromkeys(model.tables, 1)).probabilities(batch) + global_phi
    present = np.ones(len(users)) + sum(weights.lengths > 0 for weights in batch.weights.values())
    return float(np.log(summed[answers.owners, answers.columns] / present[answers.owners]).sum())
