"""Precision, recall and F of rankings, user by user so that methods compare in pairs."""

from typing import NamedTuple

import numpy as np

from tcm.rows import Rows

MOST_SUGGESTED = 10


class Accuracy(NamedTuple):
    """Each is users x M, for M = 1, 2, ... Users with no true tag are left out."""

    precision: np.ndarray
    recall: np.ndarray
    f: np.ndarray


def hits(ranked: np.ndarray, answers: Rows) -> np.ndarray:
    """Whether each ranked tag (users x top, -1 for none) is among its user's answers."""
    true = answers.owners.astype(np.int64) << 32 | answers.columns
    asked = np.arange(len(ranked), dtype=np.int64)[:, None] << 32 | np.maximum(ranked, 0)
    return np.isin(asked, true) & (ranked >= 0)


def accuracy(ranked: np.ndarray, answers: Rows) -> Accuracy:
    """P = hits / M, R = hits / true tags, F = 2PR / (P + R). No suggestion scores zero."""
    scored = answers.lengths > 0
    found = hits(ranked, answers)[scored].cumsum(axis=1)
    suggested = np.arange(1, ranked.shape[1] + 1)
    wanted = answers.lengths[scored, None]
    return Accuracy(found / suggested, found / wanted, 2 * found / (wanted + suggested))


def mean_f(ranked: np.ndarray, answers: Rows) -> float:
    """Mean F at the ranking's full length; 0 with nobody to score."""
    f = accuracy(ranked, answers).f[:, -1]
    return float(f.mean()) if len(f) else 0.0
