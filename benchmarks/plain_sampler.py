"""Equation 1 as the paper describes it: user by user, dense counts, one thread.

The tests hold the real sampler against this one, and the benchmarks time the two side by side.
"""

import numpy as np

from tcm.kernels import kernel
from tcm.model.training_set import TrainingSet
from tcm.rows import Rows


class PlainSampler:
    def __init__(
        self, data: TrainingSet, labels: Rows, alpha: float, beta: float, start: np.ndarray
    ) -> None:
        self.assigned = start.copy()
        self._weights = data.weights.take(np.arange(labels.height))
        self._labels, self._priors = labels, (alpha, beta)
        self._random = np.random.default_rng(int(start.sum()))
        # A correspondence's tags lie together, so that a user's later tags may find them cached.
        self._counts = np.full((data.size, data.tag_count), 0, np.int32)
        np.add.at(self._counts, (start, labels.columns), 1)
        self._totals = np.bincount(start, minlength=data.size).astype(np.int32)

    def sweep(self) -> None:
        uniforms = self._random.random(len(self.assigned))
        state = self.assigned, self._counts, self._totals
        _sweep(self._weights, self._labels, *self._priors, uniforms, *state)


@kernel
def _sweep(
    weights: Rows,
    labels: Rows,
    alpha: float,
    beta: float,
    uniforms: np.ndarray,
    assigned: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
) -> None:
    size, smoothing = len(totals), counts.shape[1] * beta
    places, priors, running = np.empty(size, np.int32), np.empty(size), np.empty(size)
    own = np.zeros(size, np.int32)
    for user in range(len(labels.starts) - 1):
        places[0], priors[0], candidates = size - 1, alpha, 1
        for entry in range(weights.starts[user], weights.starts[user + 1]):
            places[candidates] = weights.columns[entry]
            priors[candidates] = alpha * weights.values[entry]
            candidates += 1
        occurrences = range(labels.starts[user], labels.starts[user + 1])
        for entry in occurrences:
            own[assigned[entry]] += 1
        for entry in occurrences:
            tag, place = labels.columns[entry], assigned[entry]
            counts[place, tag] -= 1
            totals[place] -= 1
            own[place] -= 1
            total = 0.0
            for index in range(candidates):
                place = places[index]
                phi = (counts[place, tag] + beta) / (totals[place] + smoothing)
                total += phi * (own[place] + priors[index])
                running[index] = total
            place = places[np.searchsorted(running[:candidates], uniforms[entry] * total)]
            assigned[entry] = place
            counts[place, tag] += 1
            totals[place] += 1
            own[place] += 1
        for entry in occurrences:
            own[assigned[entry]] = 0
