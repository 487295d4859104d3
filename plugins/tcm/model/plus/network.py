"""The combiner: one hidden layer that corrects a candidate's first estimate, in log-odds."""

from typing import NamedTuple

import numpy as np

from tcm.parallel import lean_kernel

_HIDDEN = 32
_BATCH = 256
_STEPS = 4000
_MOST_PASSES = 12
_RATE = 0.006
_DECAY = 2.0  # over the number of users, so that a small corpus keeps near the first estimate


class Network(NamedTuple):
    """Feature 0 is the first estimate, which the output adds to."""

    centers: np.ndarray
    scales: np.ndarray
    layers: np.ndarray  # a row for each feature; then hidden biases, output weights, output bias

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        out = np.empty(len(features), np.float32)
        _predict(self, features, np.empty(_HIDDEN, np.float32), out)
        return out


def fit_network(features: np.ndarray, chosen: np.ndarray, users: int, seed: int) -> Network:
    """Adam on the log loss, which is what makes the outputs probabilities."""
    random, (size, width) = np.random.default_rng(seed), features.shape
    layers = np.zeros((width + 3, _HIDDEN), np.float32)
    if size == 0:
        return Network(np.zeros(width, np.float32), np.zeros(width, np.float32), layers)
    sample = features[random.integers(size, size=min(size, 20_000))]
    varies = sample.min(axis=0) < sample.max(axis=0)
    scales = np.where(varies, 1 / (sample.std(axis=0) + 0.05), 0).astype(np.float32)
    layers[:width] = random.normal(size=(width, _HIDDEN)) / np.sqrt(max(varies.sum(), 1))
    network = Network(sample.mean(axis=0), scales, layers)
    steps = min(_STEPS, _MOST_PASSES * size // _BATCH + 1)
    order = np.resize(random.permutation(size), (steps, _BATCH))
    moments = np.zeros((3, *layers.shape), np.float32)
    _train(network, features, chosen, order, _DECAY / users, moments, np.empty((2, _HIDDEN), "f4"))
    return network


@lean_kernel
def _predict(network: Network, features: np.ndarray, hidden: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        out[row] = _forward(network, features[row], hidden)


@lean_kernel
def _forward(network: Network, features: np.ndarray, hidden: np.ndarray) -> np.float32:
    layers, width = network.layers, len(features)
    for unit in range(_HIDDEN):
        hidden[unit] = layers[width, unit]
    for feature in range(width):
        if network.scales[feature] != 0:
            value = (features[feature] - network.centers[feature]) * network.scales[feature]
            for unit in range(_HIDDEN):
                hidden[unit] += value * layers[feature, unit]
    log_odds = features[0] + layers[width + 2, 0]
    for unit in range(_HIDDEN):
        hidden[unit] = max(hidden[unit], np.float32(0))
        log_odds += hidden[unit] * layers[width + 1, unit]
    return np.float32(1) / (np.float32(1) + np.exp(-log_odds))


@lean_kernel
def _train(
    network: Network,
    features: np.ndarray,
    chosen: np.ndarray,
    order: np.ndarray,
    decay: float,
    moments: np.ndarray,
    buffers: np.ndarray,
) -> None:
    layers, width = network.layers, features.shape[1]
    slopes, hidden, back = moments[0], buffers[0], buffers[1]
    for step in range(len(order)):
        for row in order[step]:
            error = (_forward(network, features[row], hidden) - chosen[row]) / np.float32(_BATCH)
            slopes[width + 2, 0] += error
            for unit in range(_HIDDEN):
                back[unit] = error * layers[width + 1, unit] * np.float32(hidden[unit] > 0)
                slopes[width + 1, unit] += error * hidden[unit]
                slopes[width, unit] += back[unit]
            for feature in range(width):
                if network.scales[feature] != 0:
                    value = features[row, feature] - network.centers[feature]
                    value *= network.scales[feature]
                    for unit in range(_HIDDEN):
                        slopes[feature, unit] += value * back[unit]
        rate = _RATE * (1 - step / len(order)) * np.sqrt(1 - 0.99 ** (step + 1))
        _adam(layers, moments, np.float32(rate), np.float32(decay))


@lean_kernel
def _adam(layers: np.ndarray, moments: np.ndarray, rate: np.float32, decay: np.float32) -> None:
    for row in range(len(layers)):
        values, slopes = layers[row], moments[0, row]
        means, squares = moments[1, row], moments[2, row]
        for unit in range(_HIDDEN):
            # The tiny constant keeps idle weights from sinking to denormals, which are slow.
            slope = slopes[unit] + decay * values[unit] - np.float32(1e-12)
            means[unit] += np.float32(0.1) * (slope - means[unit])
            squares[unit] += np.float32(0.01) * (slope * slope + np.float32(1e-16) - squares[unit])
            values[unit] -= rate * means[unit] / np.sqrt(squares[unit])
            slopes[unit] = 0
