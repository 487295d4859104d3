"""Whether one method's scores differ from another's by more than chance."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

CONFIDENCE = 0.95


class Difference(NamedTuple):
    """The mean of one method's scores minus another's, its interval, and a two-sided p."""

    mean: float
    low: float
    high: float
    p: float


def paired_difference(ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """Student's paired t-test, for two methods' scores on the same users."""
    differences = np.subtract(ours, theirs, dtype=float)
    return _t_test(differences, variance_factor=1 / len(differences))


def fold_difference(ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """The same for the means of k folds.

    Folds share training users, so they vary less than independent trials would. The variance of
    the mean is therefore taken as s^2 (1 / k + 1 / (k - 1)), not s^2 / k.
    """
    differences = np.subtract(ours, theirs, dtype=float)
    folds = len(differences)
    return _t_test(differences, variance_factor=1 / folds + 1 / (folds - 1))


def all_pairs(scores: Mapping[str, np.ndarray]) -> dict[tuple[str, str], Difference]:
    """Each (better, worse) pair of methods, by per-user scores. Each p allows for their number."""
    best_first = sorted(scores, key=lambda name: -scores[name].mean())
    tests = {
        (a, b): paired_difference(scores[a], scores[b]) for a, b in combinations(best_first, 2)
    }
    adjusted = holm([test.p for test in tests.values()])
    return {pair: tests[pair]._replace(p=p) for pair, p in zip(tests, adjusted, strict=True)}


def holm(p_values: list[float]) -> list[float]:
    """Holm's adjustment: the i-th smallest of n, from 0, times n - i, never below the last."""
    order = np.argsort(p_values)
    scaled = np.take(p_values, order) * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


def _t_test(differences: np.ndarray, variance_factor: float) -> Difference:
    mean, freedom = float(differences.mean()), len(differences) - 1
    error = float(np.sqrt(differences.var(ddof=1) * variance_factor))
    if error == 0:
        return Difference(mean, mean, mean, p=float(mean == 0))
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
    return Difference(
        mean, mean - margin, mean + margin, float(2 * stdtr(freedom, -abs(mean) / error))
    )
