"""Checks of what is learned from: the sources' weights, and the counts that training leaves."""

import numpy as np
import pandas as pd

from tcm.corpus.corpus import Corpus
from tcm.corpus.weighting import Weights
from tcm.packed import Packed
from tcm.parallel import chunks
from tcm.quality.checks import Check, equal, none_of, within

_TOLERANCE = 1e-3  # Weights are float32, and a user may have many thousands.
_CHUNK_USERS = 2048


def weight_checks(sources: dict[str, Weights], corpus: Corpus) -> list[Check]:
    shapes = pd.DataFrame(
        [(name, len(w.rows.lengths), len(corpus.eligible)) for name, w in sources.items()],
        columns=["source", "rows", "eligible_users"],
    )
    checks = [
        equal("Each source has a row for each eligible user", shapes, "rows", "eligible_users")
    ]
    for name, weights in sources.items():
        if len(weights.rows.lengths) == len(corpus.eligible):
            checks += _source_checks(name, weights, corpus)
    return checks


def _source_checks(source: str, weights: Weights, corpus: Corpus) -> list[Check]:
    rows = weights.rows
    filled = np.flatnonzero(rows.lengths)
    parts = [_totals(rows, filled[span]) for span in chunks(len(filled), _CHUNK_USERS)]
    users = pd.DataFrame(
        np.concatenate([np.empty((0, 2)), *parts]), columns=["sum", "last_correspondence"]
    )
    users.insert(0, "user_id", corpus.user_ids.to_arrow().take(corpus.eligible[filled]).to_pandas())
    is_scaled = (users["sum"] - 1).abs() <= _TOLERANCE + rows.rounding
    is_known = users.last_correspondence < weights.lexicon.size
    return [
        none_of(f"{source}: each user's weights sum to 1", users[~is_scaled]),
        none_of(f"{source}: each weight is of a known correspondence", users[~is_known]),
    ]


def _totals(weights: Packed, users: np.ndarray) -> np.ndarray:
    """Each user's sum and highest column. A packed weight is always finite and positive."""
    starts, columns, values = weights.take(users)
    return np.c_[np.add.reduceat(values, starts[:-1]), np.maximum.reduceat(columns, starts[:-1])]


def count_checks(counts: pd.DataFrame, kept_tags: pd.DataFrame) -> list[Check]:
    """`counts` has each tag's occurrences, and how many of them training assigned."""
    totals = pd.DataFrame([{"trained_on": counts.occurrences.sum(), "kept": kept_tags.users.sum()}])
    drifts = counts.assign(drift=(counts.assigned - counts.occurrences).abs() / counts.occurrences)
    return [
        equal("Training saw each tag occurrence that was kept", totals, "trained_on", "kept"),
        within("Training conserves each tag's count", drifts, "drift", high=_TOLERANCE),
    ]


def source_weight_checks(source_weights: dict[str, float]) -> list[Check]:
    if not source_weights:  # A dump of tags alone has none of the paper's sources.
        return []
    weights = pd.DataFrame([{**source_weights, "sum": sum(source_weights.values())}])
    return [
        within("Each Pr(s) is a probability", weights, *source_weights, low=0, high=1),
        within("Pr(s) sums to 1", weights, "sum", low=1 - _TOLERANCE, high=1 + _TOLERANCE),
    ]
