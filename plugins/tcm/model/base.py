"""What the paper's model and the default one share: scoring in batches, and evidence."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.evaluation.interface import Ranking
from tcm.model.evidence import Grounds, find_grounds
from tcm.model.scope import Scope
from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

_BATCH_USERS = 256


class Table(NamedTuple):
    """One source's Pr(t | r), as n[r, t] / (n[r] + |T| beta). Equation 4 adds beta above."""

    phi: Rows  # correspondences x tags
    denominators: np.ndarray

    @property
    def counts(self) -> Rows:
        return self.phi._replace(values=self.phi.values * self.denominators[self.phi.owners])


class Batch(NamedTuple):
    """Users to score."""

    weights: dict[str, Rows]
    own_tags: Rows  # never suggested
    blocked: np.ndarray  # nor these, for anyone

    @classmethod
    def of(cls, scope: Scope, profiles: Profiles, everyone: Profiles) -> "Batch":
        own_tags = profiles.tags.renumbered(scope.tag_places)
        return cls(scope.weigh(profiles, everyone), own_tags, np.empty(0, np.int32))

    def span(self, users: slice) -> "Batch":
        weights = {name: rows.span(users) for name, rows in self.weights.items()}
        return Batch(weights, self.own_tags.span(users), self.blocked)

    def exclude(self, scores: np.ndarray) -> None:
        """Zero the scores (users x tags) of the tags that must not be suggested."""
        scores[self.own_tags.owners, self.own_tags.columns] = 0
        scores[:, self.blocked] = 0


class Model(ABC):
    """A trained model. Neighbours are looked up in `everyone`."""

    scope: Scope
    tables: Mapping[str, Table]
    everyone: Profiles
    threads: int

    @abstractmethod
    def rank_batch(self, batch: Batch, top: int) -> Ranking: ...

    @abstractmethod
    def explain_batch(self, batch: Batch, top: int) -> tuple[Ranking, Grounds]: ...

    def batch(self, profiles: Profiles) -> Batch:
        return Batch.of(self.scope, profiles, self.everyone)

    def rank(self, profiles: Profiles, top: int) -> Ranking:
        def rank_part(users: slice) -> Ranking:
            return self.rank_batch(self.batch(profiles.span(users)), top)

        parts = in_threads(rank_part, _batches(profiles), self.threads)
        return Ranking(*map(np.concatenate, zip(*parts, strict=True)))

    def explain(self, profiles: Profiles, top: int, blocked: np.ndarray) -> tuple[Ranking, Grounds]:
        """The ranking without the `blocked` tags, and the evidence for each suggestion."""

        def explain_part(users: slice) -> tuple[Ranking, Grounds]:
            batch = self.batch(profiles.span(users))
            return self.explain_batch(batch._replace(blocked=blocked), top)

        parts = in_threads(explain_part, _batches(profiles), self.threads)
        rankings, grounds = zip(*parts, strict=True)
        return (
            Ranking(*map(np.concatenate, zip(*rankings, strict=True))),
            Grounds(*map(np.concatenate, zip(*grounds, strict=True))),
        )

    def grounds(self, batch: Batch, ranking: Ranking, scales: Mapping[str, float]) -> Grounds:
        phi = {name: table.phi for name, table in self.tables.items()}
        return find_grounds(batch.weights, phi, scales, ranking.tags, len(self.scope.tags))


def _batches(profiles: Profiles) -> list[slice]:
    return chunks(profiles.size, _BATCH_USERS) or [slice(0, 0)]
