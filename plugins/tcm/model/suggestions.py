"""Suggestions with their evidence: the one path to the published file and to live answers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tcm.corpus.corpus import Corpus, Profiles
from tcm.corpus.sources import BY_NAME, GLOBAL, SOURCES
from tcm.corpus.texts import Texts
from tcm.dumps.text import fold_tag
from tcm.model.base import Model

SOURCE_NAMES = (*(source.name for source in SOURCES), GLOBAL)
_GLOBAL_CORRESPONDENCE = Texts.of(["common tag"])


class Suggestions(NamedTuple):
    """Flat columns: one entry a suggestion, then one entry a piece of evidence."""

    users: np.ndarray  # places in the profiles given
    ranks: np.ndarray  # from 1
    tags: np.ndarray  # the corpus's numbers
    scores: np.ndarray
    evidence_starts: np.ndarray
    sources: np.ndarray  # places in SOURCE_NAMES
    items: np.ndarray  # places in the source's `spellings`
    contributions: np.ndarray


def suggest(model: Model, profiles: Profiles, top: int, blocked: np.ndarray) -> Suggestions:
    ranking, grounds = model.explain(profiles, top, blocked)
    is_given = ranking.tags >= 0
    users, ranks = np.nonzero(is_given)
    scores = ranking.scores[is_given]
    sources, places, contributions = (part[is_given] for part in grounds[:3])

    is_unexplained = sources[:, 0] < 0
    sources[is_unexplained, 0] = SOURCE_NAMES.index(GLOBAL)
    contributions[is_unexplained, 0] = scores[is_unexplained]

    is_evidence = sources >= 0
    sources, items = sources[is_evidence], places[is_evidence]
    for name, lexicon in model.scope.lexicons.items():
        is_from_source = sources == SOURCE_NAMES.index(name)
        items[is_from_source] = lexicon.items[items[is_from_source]]
    starts = np.concatenate([[0], is_evidence.sum(axis=1).cumsum()])
    tags = model.scope.tags[ranking.tags[is_given]]
    return Suggestions(
        users, ranks + 1, tags, scores, starts, sources, items, contributions[is_evidence]
    )


def spellings(corpus: Corpus, source: str) -> Texts:
    """How a source's correspondences are shown."""
    if source == GLOBAL:
        return _GLOBAL_CORRESPONDENCE
    return corpus.tag_names if BY_NAME[source].material == "tags" else corpus.words


def blocked_places(model: Model, corpus: Corpus, blocked_tags: Iterable[str]) -> np.ndarray:
    found = corpus.tags.find(map(fold_tag, blocked_tags))
    places = model.scope.tag_places[found[found >= 0]]
    return places[places >= 0]
