"""Whether scores are probabilities."""

from typing import Any

import numpy as np

_BINS = 10


def calibration(scores: np.ndarray, hits: np.ndarray) -> dict[str, Any] | None:
    """Expected calibration error in ten bins of equal count; None with too few suggestions."""
    if len(scores) < _BINS:
        return None
    bins = np.array_split(np.argsort(scores, kind="stable"), _BINS)
    predicted = np.array([scores[members].mean(dtype=np.float64) for members in bins])
    observed = np.array([hits[members].mean() for members in bins])
    return {
        "error": float(np.average(abs(predicted - observed), weights=list(map(len, bins)))),
        "suggestions": len(scores),
        "predicted": predicted.tolist(),
        "observed": observed.tolist(),
    }
