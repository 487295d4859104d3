"""The paper's analyses of a trained model: Tables 1 to 3."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import GLOBAL
from tcm.evaluation.metrics import hits
from tcm.model.base import Table
from tcm.model.paper import Parameters
from tcm.model.validation import Validation
from tcm.rows import Rows


class Characteristic(NamedTuple):
    """Each tag's best correspondences, sorted by tag and then by falling score."""

    tags: np.ndarray
    ranks: np.ndarray  # from 1
    sources: np.ndarray  # places in the tables given
    correspondences: np.ndarray
    scores: np.ndarray


def source_counts(parameters: Parameters) -> dict[str, np.ndarray]:
    """n[s, t]: how often each tag is assigned to each source."""
    tag_count = len(parameters.global_counts)
    counts = {
        name: _column_sums(table.counts, tag_count).round()
        for name, table in parameters.tables.items()
    }
    return counts | {GLOBAL: parameters.global_counts}


def source_shares(counts: Mapping[str, np.ndarray], alpha: float) -> dict[str, float]:
    """Table 1's Pr(s) = (n[s] + eta) / (n + |S| eta), with alpha for eta."""
    smoothed = {name: float(tags.sum()) + alpha for name, tags in counts.items()}
    return {name: count / sum(smoothed.values()) for name, count in smoothed.items()}


def characteristic_tags(
    counts: Mapping[str, np.ndarray], beta: float, top: int
) -> dict[str, np.ndarray]:
    """Each source's best tags by C(s, t) = Pr(t | s) Pr(s | t)."""
    table = np.array(list(counts.values())) + beta
    scores = table / table.sum(axis=1, keepdims=True) * table / table.sum(axis=0)
    return dict(zip(counts, np.argsort(-scores, axis=1, kind="stable")[:, :top], strict=True))


def characteristic_correspondences(
    tables: Mapping[str, Table], occurrences: np.ndarray, beta: float, top: int
) -> Characteristic:
    """By C(r, t) = Pr(t | r) Pr(r | t), where tag t has `occurrences[t]` assignments in all."""
    parts = [[np.empty(0, np.int32)] * 3 + [np.empty(0)]]
    for source, table in enumerate(tables.values()):
        counts = table.counts
        places, tags = counts.owners, counts.columns
        phi = (counts.values + beta) / table.denominators[places]
        scores = phi * counts.values / occurrences[tags]
        kept, _ = _best_of_each(tags, scores, top)
        parts.append([tags[kept], np.full(len(kept), source), places[kept], scores[kept]])
    tags, sources, places, scores = map(np.concatenate, zip(*parts, strict=True))
    kept, ranks = _best_of_each(tags, scores, top)
    return Characteristic(tags[kept], ranks + 1, sources[kept], places[kept], scores[kept])


def overlap(validation: Validation) -> dict[str, dict[str, object]]:
    """Table 3: how many tags each source got right, and the share that each other source got."""
    correct = {}
    for name, ranking in validation.rankings.items():
        users, ranks = np.nonzero(hits(ranking.tags, validation.answers))
        correct[name] = users << 32 | ranking.tags[users, ranks]
    return {
        name: {
            "correct": len(own),
            "shared": {
                other: np.isin(own, theirs).sum().item() / max(len(own), 1)
                for other, theirs in correct.items()
                if other != name
            },
        }
        for name, own in correct.items()
    }


def _column_sums(rows: Rows, width: int) -> np.ndarray:
    return np.bincount(rows.columns, rows.values, width)


def _best_of_each(groups: np.ndarray, scores: np.ndarray, top: int) -> tuple[np.ndarray, ...]:
    order = np.lexsort((-scores, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[ranks < top], ranks[ranks < top]
