"""Each user's likeliest tags, and all that the combiner is told of them."""

from typing import NamedTuple

import numpy as np

from tcm.corpus.sources import SOURCES
from tcm.evaluation.interface import Ranking
from tcm.inlined.sums import add_scaled, total_of
from tcm.kernels import lean_kernel
from tcm.model.scope import BySource
from tcm.rows import Rows

CANDIDATES = 40
_LEADERS = 10

# A view is a score for every tag. The first are the sources' own.
CONTRAST, WIDE_VOTE, NARROW_VOTE, SOURCE_SUM, COMPANY = range(len(SOURCES), len(SOURCES) + 5)
VIEWS = COMPANY + 1
_SOURCES = len(SOURCES)
FEATURES = 3 + 3 * VIEWS + 4 * _SOURCES
_TINY = np.float32(1e-4)


class Known(NamedTuple):
    """What describing a candidate needs of a model."""

    shares: np.ndarray  # of the users who have each tag
    trust: np.ndarray  # in each source
    names: BySource  # the tags whose names hold each correspondence
    rarities: tuple[np.ndarray, ...]
    company: Rows  # the tags that go with each tag


@lean_kernel
def first_estimates(views: np.ndarray, known: Known, weights: BySource, out: np.ndarray) -> None:
    """The mean of three views, each scaled to a typical user's number of tags."""
    typical = total_of(known.shares)
    for user in range(len(out)):
        summed, estimates = views[SOURCE_SUM, user], out[user]
        has_context = False
        for source in range(_SOURCES):
            if weights[source].starts[user] < weights[source].starts[user + 1]:
                has_context = True
                _add(summed, views[source, user], known.trust[source])
        if has_context:
            for view in (SOURCE_SUM, CONTRAST, WIDE_VOTE):
                scores = views[view, user]
                _add(estimates, scores, typical / np.float32(3) / (total_of(scores) + _TINY))


@lean_kernel
def describe(
    views: np.ndarray,
    known: Known,
    weights: BySource,
    candidates: Ranking,
    nearest: np.ndarray,
    slots: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill users x candidates x FEATURES. `slots` has -1 for each tag, before and after."""
    for user in range(len(out)):
        count = 0
        while count < out.shape[1] and candidates.tags[user, count] >= 0:
            count += 1
        tags, estimates = candidates.tags[user, :count], candidates.scores[user, :count]
        features = out[user]
        for slot in range(count):
            slots[tags[slot]] = slot
            estimate = min(estimates[slot], np.float32(0.9)) + _TINY
            features[slot, 0] = np.log(estimate / (np.float32(1) - estimate))
            features[slot, 1] = np.log(known.shares[tags[slot]])
            features[slot, 2] = nearest[user]
        _add_company(known.company, tags[:_LEADERS], estimates, views[COMPANY, user])
        for view in range(VIEWS):
            _describe_view(views[view, user], tags, features, 3 + 3 * view)
        for source in range(_SOURCES):
            column = 3 + 3 * VIEWS + 4 * source
            _describe_source(known, source, weights[source], user, slots, features[:count], column)
        for tag in tags:
            slots[tag] = -1


@lean_kernel
def _add_company(
    company: Rows, leaders: np.ndarray, estimates: np.ndarray, out: np.ndarray
) -> None:
    """Score each tag as if the user had the strongest candidates."""
    total = _TINY * _TINY
    for rank in range(len(leaders)):
        total += estimates[rank] ** 2
    for rank in range(len(leaders)):
        add_scaled(company, leaders[rank], estimates[rank] ** 2 / total, out)


@lean_kernel
def _describe_view(scores: np.ndarray, tags: np.ndarray, features: np.ndarray, column: int) -> None:
    """A candidate's score, its share of the user's best, and that best."""
    best = np.float32(0)
    for tag in tags[:CANDIDATES]:
        best = max(best, scores[tag])
    if best > 0:
        level = np.log(np.float32(1) + best / _TINY)
        for slot in range(len(tags)):
            score = scores[tags[slot]]
            features[slot, column] = np.log(np.float32(1) + score / _TINY)
            features[slot, column + 1] = min(score / best, np.float32(1))
            features[slot, column + 2] = level


@lean_kernel
def _describe_source(
    known: Known,
    source: int,
    weights: Rows,
    user: int,
    slots: np.ndarray,
    features: np.ndarray,
    column: int,
) -> None:
    """How much the source holds, how much of it repeats, and whether it names the candidate."""
    first, last = weights.starts[user], weights.starts[user + 1]
    if first == last:
        return
    names, rarity = known.names[source], known.rarities[source]
    least, most = np.float32(np.inf), np.float32(0)
    for entry in range(first, last):
        place = weights.columns[entry]
        frequency = weights.values[entry] / rarity[place]
        least, most = min(least, frequency), max(most, frequency)
        for named in range(names.starts[place], names.starts[place + 1]):
            slot = slots[names.columns[named]]
            if slot >= 0:
                features[slot, column] += names.values[named]
                features[slot, column + 1] += names.values[named] * frequency
    amount, repeats = np.log(np.float32(1 + last - first)), np.log(most / least)
    for slot in range(len(features)):
        features[slot, column + 1] /= most
        features[slot, column + 2], features[slot, column + 3] = amount, repeats


@lean_kernel
def _add(target: np.ndarray, scores: np.ndarray, weight: np.float32) -> None:
    for tag in range(len(target)):
        target[tag] += weight * scores[tag]
