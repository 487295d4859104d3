"""The Tag Correspondence Model as published."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import Source
from tcm.corpus.split import Split
from tcm.evaluation.interface import Ranking
from tcm.model.base import Batch, Model, Table
from tcm.model.dense import add_product, best
from tcm.model.evidence import Grounds
from tcm.model.gibbs import Sampler
from tcm.model.scope import Scope
from tcm.model.training_set import TrainingSet
from tcm.rows import Rows


class Parameters(NamedTuple):
    scope: Scope
    tables: dict[str, Table]
    global_counts: np.ndarray  # of each tag, those assigned to the global source
    commonest_tags: np.ndarray  # the order among equal scores
    beta: float
    source_weights: dict[str, float]  # Pr(s) for suggesting


class PaperModel(Model):
    """Pr(t | u) = sum over s and r of phi[s, r, t] theta[u, s, r] Pr(s), with theta the weights."""

    def __init__(self, parameters: Parameters, everyone: Profiles, threads: int) -> None:
        self.parameters, self.everyone, self.threads = parameters, everyone, threads
        self.scope, self.tables = parameters.scope, parameters.tables

    def weighted(self, source_weights: Mapping[str, float]) -> "PaperModel":
        parameters = self.parameters._replace(source_weights=dict(source_weights))
        return PaperModel(parameters, self.everyone, self.threads)

    def probabilities(self, batch: Batch) -> NDArray[np.float32]:
        """Users x tags."""
        users = batch.own_tags.height
        scores, floors = np.zeros((users, len(self.scope.tags)), np.float32), np.zeros(users)
        for name, share in self.parameters.source_weights.items():
            weights, table = batch.weights[name], self.tables[name]
            add_product(weights, table.phi, share, scores)
            smoothing = weights.values * self.parameters.beta / table.denominators[weights.columns]
            floors += share * np.bincount(weights.owners, smoothing, users)
        scores += floors.astype(np.float32)[:, None]
        return scores

    def rank_batch(self, batch: Batch, top: int) -> Ranking:
        scores = self.probabilities(batch)
        batch.exclude(scores)
        order = self.parameters.commonest_tags
        places, found = best(scores.take(order, axis=1), top)
        return Ranking(np.append(order, np.int32(-1))[places], found)

    def explain_batch(self, batch: Batch, top: int) -> tuple[Ranking, Grounds]:
        ranking = self.rank_batch(batch, top)
        return ranking, self.grounds(batch, ranking, self.parameters.source_weights)


def paper_sources(split: Split) -> list[Source]:
    return [source for source in split.sources if source.in_paper]


def train(
    split: Split,
    sources: Sequence[Source],
    after_sweep: Callable[[PaperModel], None] | None = None,
) -> PaperModel:
    """Sample, and estimate phi from the last sample. Every source gets an equal Pr(s)."""
    settings = split.settings
    scope = Scope.of(split, sources)
    data = TrainingSet.of(split, sources)
    sampler = Sampler(data, settings.alpha, settings.beta, settings.seed, settings.thread_count)

    def current() -> PaperModel:
        return estimate(split, scope, data, sampler.assigned)

    for _ in range(settings.sweeps):
        sampler.sweep()
        if after_sweep:
            after_sweep(current())
    return current()


def estimate(split: Split, scope: Scope, data: TrainingSet, assigned: np.ndarray) -> PaperModel:
    """Equation 4, from the correspondence that each of the split's labels is assigned to."""
    beta, tag_count = split.settings.beta, data.tag_count
    pairs, counts = np.unique(
        assigned.astype(np.int64) * tag_count + split.labels.columns, return_counts=True
    )
    places, tags = np.divmod(pairs, tag_count)
    denominators = (np.bincount(assigned, minlength=data.size) + tag_count * beta).astype("f4")
    phi = Rows.of(np.bincount(places, minlength=data.size), tags, counts / denominators[places])
    tables = {
        name: Table(phi.span(span), denominators[span])
        for name, span in zip(scope.lexicons, starmap(slice, pairwise(data.offsets)), strict=True)
    }
    global_counts = np.bincount(
        split.labels.columns[assigned == data.size - 1], minlength=tag_count
    )
    equal = dict.fromkeys(tables, 1 / max(len(tables), 1))
    parameters = Parameters(scope, tables, global_counts, data.commonest_tags, beta, equal)
    return PaperModel(parameters, split.everyone, split.settings.thread_count)
