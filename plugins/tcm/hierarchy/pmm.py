"""The slides' second baseline, PMM: spectral clusters, then a Poisson mixture for a new text."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tcm.hierarchy.recommending import NO_SCORES, Scores
from tcm.hierarchy.relations import falling, strongest
from tcm.rows import Rows, positions

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_CLUSTERS = 100
_MOST_WORDS = 20_000
_CLUSTER_TAGS = 100
_DIMENSIONS = 32
_STEPS = 10  # of the power method, and of k-means
_SMOOTHING = 0.1


class PoissonMixture(NamedTuple):
    places: np.ndarray  # word: its row of `log_rates`, or -1
    log_rates: np.ndarray  # words x clusters: uses of the word for each word of text
    log_prior: np.ndarray
    tags: Rows  # cluster: the share of its documents that have each tag

    @classmethod
    def fit(cls, texts: Rows, words: int, tags: Rows, seed: int) -> "PoissonMixture":
        from scipy.sparse import hstack

        users = np.bincount(texts.columns, minlength=words)
        used = falling(users)[: min(_MOST_WORDS, np.count_nonzero(users))]
        places = positions(used, words)
        counts = texts.renumbered(places).to_scipy(len(used))
        has_tag = Rows.of(tags.lengths, tags.columns).to_scipy(int(tags.columns.max()) + 1)

        clusters = _spectral_clusters(hstack([counts.sign(), has_tag], format="csr"), seed)
        sizes = np.bincount(clusters)
        members = Rows.of(np.ones_like(clusters), clusters).to_scipy(len(sizes)).T.tocsr()
        rates = (members @ counts).toarray().T + np.float32(_SMOOTHING)
        shares = Rows.from_scipy((members @ has_tag).sorted_indices())
        shares = Rows.of(shares.lengths, shares.columns, shares.values / sizes[shares.owners])
        return cls(
            places=places,
            log_rates=np.log(rates / rates.sum(axis=0)),
            log_prior=np.log(sizes / sizes.sum()),
            tags=strongest(shares, _CLUSTER_TAGS),
        )

    def score(self, words: np.ndarray, counts: np.ndarray) -> Scores:
        """The sum over clusters of P(cluster | text) P(tag | cluster).

        Rates scale with the text's length and sum to 1, so the Poisson's exp(-rate) cancels.
        """
        rows = self.places[words]
        if not (rows >= 0).any():
            return NO_SCORES
        fit = self.log_prior + (self.log_rates[rows] * (counts * (rows >= 0))[:, None]).sum(axis=0)
        chances = np.exp(fit - fit.max())
        weights = np.repeat(chances / chances.sum(), self.tags.lengths) * self.tags.values
        scores = np.bincount(self.tags.columns, weights)
        tags = np.flatnonzero(scores)
        return tags, scores[tags]


def _spectral_clusters(graph: "csr_array", seed: int) -> np.ndarray:
    """A cluster for each row of a bipartite graph: k-means on its normalised singular vectors."""
    from threadpoolctl import threadpool_limits

    random = np.random.default_rng(seed)
    documents = graph.shape[0]
    row_scale, column_scale = (1 / np.sqrt(graph.sum(axis=axis).clip(min=1)) for axis in (1, 0))
    graph = (graph * row_scale[:, None] * column_scale).tocsr()
    count = min(_MOST_CLUSTERS, int(np.sqrt(documents)))
    with threadpool_limits(1):  # The order of BLAS's sums depends on its threads.
        points = random.standard_normal((documents, min(_DIMENSIONS, count + 1)), np.float32)
        for _ in range(_STEPS):
            points = np.linalg.qr(graph @ (graph.T @ (graph @ (graph.T @ points)))).Q
        points /= np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-12)
        centres = points[random.choice(documents, count, replace=False)]
        for _ in range(_STEPS):
            clusters = (points @ centres.T).argmax(axis=1)
            centres = Rows.of(np.ones_like(clusters), clusters).to_scipy(count).T @ points
            centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-12)
    return np.unique(clusters, return_inverse=True)[1]
