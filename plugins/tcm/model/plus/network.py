"""The combiner: one hidden layer that corrects a candidate's first estimate, in log-odds."""

from typing import NamedTuple

import numpy as np

from tcm.kernels import lean_kernel

_HIDDEN = 32
_BATCH = 128
_STEPS = 6000
_MOST_PASSES = 12
_RATE = 0.005
_DECAY = 2.0  # over the number of users, so that a small corpus keeps near the first estimate


class _Tile(NamedTuple):
    """A batch of candidates, laid side by side so that every inner loop vectorises."""

    rows: np.ndarray
    inputs: np.ndarray  # the last stays 1, for the biases
    hidden: np.ndarray
    outputs: np.ndarray

    @classmethod
    def of(cls, width: int) -> "_Tile":
        values = np.ones((width + 2 + _HIDDEN, _BATCH), np.float32)
        return cls(
            np.empty(_BATCH, np.int64), values[: width + 1], values[width + 1 : -1], values[-1]
        )


class Network(NamedTuple):
    """Feature 0 is the first estimate, which the output adds to."""

    centers: np.ndarray
    scales: np.ndarray
    layers: np.ndarray  # a row for each feature; then hidden biases, output weights, output bias

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        out = np.empty(len(features), np.float32)
        _predict(self, features, _Tile.of(features.shape[1]), out)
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
    layers[:width] = random.normal(size=(width, _HIDDEN)) / np.sqrt(max(int(varies.sum()), 1))
    network = Network(sample.mean(axis=0), scales, layers)
    steps = min(_STEPS, _MOST_PASSES * size // _BATCH + 1)
    order = np.resize(random.permutation(size), (steps, _BATCH))
    moments = np.zeros((3, *layers.shape), np.float32)
    _train(network, features, chosen, order, _DECAY / users, moments, _Tile.of(width))
    return network


@lean_kernel
def _predict(network: Network, features: np.ndarray, tile: _Tile, out: np.ndarray) -> None:
    for first in range(0, len(out), len(tile.rows)):
        for slot in range(len(tile.rows)):
            tile.rows[slot] = min(first + slot, len(out) - 1)
        _forward(network, features, tile)
        for slot in range(len(tile.rows)):
            out[tile.rows[slot]] = tile.outputs[slot]


@lean_kernel
def _forward(network: Network, features: np.ndarray, tile: _Tile) -> None:
    layers, width, outputs = network.layers, features.shape[1], tile.outputs
    for slot in range(len(outputs)):
        row = features[tile.rows[slot]]
        outputs[slot] = row[0] + layers[width + 2, 0]
        for feature in range(width):
            value = (row[feature] - network.centers[feature]) * network.scales[feature]
            tile.inputs[feature, slot] = value
    for unit in range(_HIDDEN):
        hidden, bias, weight = tile.hidden[unit], layers[width, unit], layers[width + 1, unit]
        for slot in range(len(hidden)):
            hidden[slot] = bias
        for feature in range(width):
            if network.scales[feature] != 0:
                inputs, link = tile.inputs[feature], layers[feature, unit]
                for slot in range(len(hidden)):
                    hidden[slot] += link * inputs[slot]
        for slot in range(len(hidden)):
            hidden[slot] = max(hidden[slot], np.float32(0))
            outputs[slot] += weight * hidden[slot]
    for slot in range(len(outputs)):
        outputs[slot] = np.float32(1) / (np.float32(1) + np.exp(-outputs[slot]))


@lean_kernel
def _train(
    network: Network,
    features: np.ndarray,
    chosen: np.ndarray,
    order: np.ndarray,
    decay: float,
    moments: np.ndarray,
    tile: _Tile,
) -> None:
    layers, width, slopes, errors = network.layers, features.shape[1], moments[0], tile.outputs
    for step in range(len(order)):
        for slot in range(len(errors)):
            tile.rows[slot] = order[step, slot]
        _forward(network, features, tile)
        for slot in range(len(errors)):
            errors[slot] = (errors[slot] - chosen[tile.rows[slot]]) / np.float32(len(errors))
        slopes[width + 2, 0] = _dot(errors, tile.inputs[width])
        for unit in range(_HIDDEN):
            hidden, weight = tile.hidden[unit], layers[width + 1, unit]
            slopes[width + 1, unit] = _dot(errors, hidden)
            for slot in range(len(errors)):
                hidden[slot] = errors[slot] * weight * np.float32(hidden[slot] > 0)
            for feature in range(width + 1):
                if feature == width or network.scales[feature] != 0:
                    slopes[feature, unit] = _dot(hidden, tile.inputs[feature])
        rate = _RATE * (1 - step / len(order)) * np.sqrt(1 - 0.99 ** (step + 1))
        _adam(layers, moments, np.float32(rate), np.float32(decay))


@lean_kernel
def _dot(left: np.ndarray, right: np.ndarray) -> np.float32:
    total = np.float32(0)
    for slot in range(len(left)):
        total += left[slot] * right[slot]
    return total


@lean_kernel
def _adam(layers: np.ndarray, moments: np.ndarray, rate: np.float32, decay: np.float32) -> None:
    for row in range(len(layers)):
        values, slopes = layers[row], moments[0, row]
        means, squares = moments[1, row], moments[2, row]
        for unit in range(len(values)):
            # The tiny constant keeps idle weights from sinking to denormals, which are slow.
            slope = slopes[unit] + decay * values[unit] - np.float32(1e-12)
            means[unit] += np.float32(0.1) * (slope - means[unit])
            squares[unit] += np.float32(0.01) * (slope * slope + np.float32(1e-16) - squares[unit])
            values[unit] -= rate * means[unit] / np.sqrt(squares[unit])
