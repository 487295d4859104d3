"""Evidence against a tag too: a logistic regression for each tag, on the tables' own entries."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.inlined.prefetching import prefetch_rows
from tcm.inlined.sums import add_scaled
from tcm.kernels import lean_kernel
from tcm.model.base import Table
from tcm.model.scope import BySource, by_source
from tcm.rows import Rows

_RATE = np.float32(1.0)
_BIAS_RATE = np.float32(0.3)
_FIRST_SQUARES = 0.1


class Contrast(NamedTuple):
    coefficients: dict[str, np.ndarray]  # one for each entry of the source's table
    biases: np.ndarray
    scales: np.ndarray  # A source's weights enter as square roots, of unit length, times this.

    def rows(self, tables: Mapping[str, Table]) -> BySource:
        return by_source(
            {name: tables[name].phi._replace(values=c) for name, c in self.coefficients.items()}
        )


class _State(NamedTuple):
    coefficients: BySource
    squares: BySource  # AdaGrad's sums
    scales: np.ndarray
    biases: np.ndarray
    bias_squares: np.ndarray
    errors: np.ndarray
    slopes: np.ndarray


def fit_contrast(
    weights: Mapping[str, Rows],
    tables: Mapping[str, Table],
    scales: np.ndarray,
    labels: Rows,
    shares: np.ndarray,
    passes: int,
    seed: int,
) -> Contrast:
    """AdaGrad, starting from each tag's share of the users."""
    biases = np.log(shares / (1 - shares)).astype(np.float32)
    zeros = {name: np.zeros_like(table.phi.values) for name, table in tables.items()}
    contrast = Contrast(zeros, biases, scales)
    squares = {name: c + np.float32(_FIRST_SQUARES) for name, c in contrast.coefficients.items()}
    state = _State(
        contrast.rows(tables),
        contrast._replace(coefficients=squares).rows(tables),
        scales,
        biases,
        np.ones_like(biases),
        np.empty_like(biases),
        np.empty_like(biases),
    )
    random = np.random.default_rng(seed)
    for _ in range(passes):
        order = random.permutation(labels.height)
        _descend(by_source(weights, labels.height), labels, order, state)
    return contrast


@lean_kernel
def predict_all(
    weights: BySource,
    coefficients: BySource,
    scales: np.ndarray,
    biases: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill users x tags with probabilities."""
    for user in range(len(out)):
        _predict(weights, user, coefficients, scales, biases, out[user])


@lean_kernel
def _predict(
    weights: BySource,
    user: int,
    coefficients: BySource,
    scales: np.ndarray,
    biases: np.ndarray,
    out: np.ndarray,
) -> None:
    for tag in range(len(out)):
        out[tag] = biases[tag]
    for source in range(len(weights)):
        if scales[source] == 0:
            continue
        own, table = weights[source], coefficients[source]
        for entry in range(own.starts[user], own.starts[user + 1]):
            prefetch_rows(table, own.columns, entry)
            place, weight = own.columns[entry], scales[source] * np.sqrt(own.values[entry])
            add_scaled(table, place, weight, out)
    for tag in range(len(out)):
        # (1 - z / 256) ** 256 is near enough to exp(-z), and vectorises.
        odds = np.float32(1) - min(max(out[tag], np.float32(-30)), np.float32(30)) / np.float32(256)
        for _ in range(8):
            odds *= odds
        out[tag] = np.float32(1) / (np.float32(1) + odds)


@lean_kernel
def _descend(weights: BySource, labels: Rows, order: np.ndarray, state: _State) -> None:
    errors, scales = state.errors, state.scales
    for turn, user in enumerate(order):
        for own in weights:
            prefetch_rows(own, order, turn)
        _predict(weights, user, state.coefficients, scales, state.biases, errors)
        for tag in labels.columns[labels.starts[user] : labels.starts[user + 1]]:
            errors[tag] -= 1
        _step(state.biases, state.bias_squares, errors, _BIAS_RATE)
        for source in range(len(weights)):
            if scales[source] == 0:
                continue
            own, table, squares = weights[source], state.coefficients[source], state.squares[source]
            for entry in range(own.starts[user], own.starts[user + 1]):
                prefetch_rows(squares, own.columns, entry)
                place, weight = own.columns[entry], scales[source] * np.sqrt(own.values[entry])
                first, last = table.starts[place], table.starts[place + 1]
                tags, slopes = table.columns[first:last], state.slopes[: last - first]
                for index in range(len(tags)):
                    slopes[index] = weight * errors[np.uint32(tags[index])]
                _step(table.values[first:last], squares.values[first:last], slopes, _RATE)


@lean_kernel
def _step(values: np.ndarray, squares: np.ndarray, slopes: np.ndarray, rate: np.float32) -> None:
    for index in range(len(values)):
        squares[index] += slopes[index] * slopes[index]
        values[index] -= rate * slopes[index] / np.sqrt(squares[index])
