"""All that the default model learns from a training set, short of the combiner."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import SOURCES
from tcm.evaluation.interface import Ranking
from tcm.model.base import Batch, Table
from tcm.model.dense import add_product, best
from tcm.model.plus import candidates
from tcm.model.plus.candidates import CONTRAST, FEATURES, NARROW_VOTE, VIEWS, WIDE_VOTE, Known
from tcm.model.plus.contrast import Contrast, predict_all
from tcm.model.plus.lookalikes import Circles, Lookalikes
from tcm.model.plus.trimming import largest
from tcm.model.scope import Scope, by_source, source_values
from tcm.parallel import chunks
from tcm.rows import Rows

MOST_WEIGHTS = 96  # of one source, for one user
_CACHED_SCORES = 1 << 20


class Views(NamedTuple):
    scope: Scope
    tables: dict[str, Table]
    contrast: Contrast
    lookalikes: Lookalikes
    names: dict[str, Rows]
    company: Rows
    shares: np.ndarray
    trust: dict[str, float]


def trimmed_batch(scope: Scope, profiles: Profiles, everyone: Profiles) -> Batch:
    batch = Batch.of(scope, profiles, everyone)
    weights = {name: largest(rows, MOST_WEIGHTS, True) for name, rows in batch.weights.items()}
    return batch._replace(weights=weights)


class Describer:
    """Finds each user's candidates, and the combiner's features for them."""

    def __init__(self, views: Views) -> None:
        self._views, lexicons = views, views.scope.lexicons
        self._coefficients = views.contrast.rows(views.tables)
        nothing = np.empty(0, np.float32)
        rarities = tuple(
            lexicons[s.name].rarity if s.name in lexicons else nothing for s in SOURCES
        )
        self._known = Known(
            views.shares,
            source_values(views.trust),
            by_source(views.names),
            rarities,
            views.company,
        )

    def __call__(self, batch: Batch, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Users x candidates (-1 for none), and users x candidates x FEATURES."""
        users, tag_count = batch.own_tags.height, len(self._views.shares)
        tags = np.empty((users, count), np.int32)
        features = np.zeros((users, count, FEATURES), np.float32)
        circles = self._views.lookalikes.find(by_source(batch.weights, users), batch.own_tags)
        for part in chunks(users, _CACHED_SCORES // (VIEWS * tag_count + 1) + 1):
            tags[part] = self._describe(batch.span(part), circles.span(part), features[part]).tags
        return tags, features

    def _describe(self, batch: Batch, circles: Circles, features: np.ndarray) -> Ranking:
        views, (users, count, _) = self._views, features.shape
        weights = by_source(batch.weights, users)
        scores = np.zeros((VIEWS + 1, users, len(views.shares)), np.float32)
        for index, source in enumerate(SOURCES):
            if len(weights[index].columns):
                add_product(weights[index], views.tables[source.name].phi, 1.0, scores[index])
        _, biases, scales = views.contrast
        predict_all(weights, self._coefficients, scales, biases, scores[CONTRAST])
        views.lookalikes.vote(circles, scores[WIDE_VOTE], scores[NARROW_VOTE])

        estimates = scores[VIEWS]
        candidates.first_estimates(scores, self._known, weights, estimates)
        batch.exclude(estimates)
        found = best(estimates, count)
        slots = np.full(len(views.shares), -1, np.int32)
        nearest = circles.similarities.max(axis=1)
        candidates.describe(scores, self._known, weights, found, nearest, slots, features)
        return found
