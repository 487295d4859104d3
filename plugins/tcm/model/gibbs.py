"""Collapsed Gibbs sampling for TCM, equation 1 of the paper:

    Pr(r | rest) ~ (n[r, t] + beta) / (n[r] + |T| beta) * (n[u, r] + alpha x[u, r])

The sampler goes tag by tag, so the first factor is one row, which stays in cache, and no table
of tags by correspondences exists. Tags of one batch run side by side: they see each other's
assignments as they stood when the batch began, and each occurrence has its own random number,
so the thread count changes nothing.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from tcm.model.intrinsics import prefetch
from tcm.model.training_set import TrainingSet
from tcm.parallel import in_threads, lean_kernel
from tcm.rows import Rows

_BATCHES = 4
_BLOCK = 64


class _Chain(NamedTuple):
    assigned: np.ndarray  # each occurrence's correspondence when the batch began
    drawn: np.ndarray  # and after it
    totals: np.ndarray  # n[r] when the batch began
    alpha: float
    beta: float
    smoothing: float  # |T| beta


class _Buffers(NamedTuple):
    """One thread's view of one tag."""

    own: np.ndarray  # n[r, t]
    others: np.ndarray  # n[r] - n[r, t]
    phi: np.ndarray
    masses: np.ndarray  # of each source


class Sampler:
    def __init__(
        self, data: TrainingSet, alpha: float, beta: float, seed: int, threads: int
    ) -> None:
        self._data, self._threads = data, threads
        self._random = np.random.default_rng(seed)
        self._batches = [
            data.balanced(data.commonest_tags[first::_BATCHES], threads)
            for first in range(_BATCHES)
        ]
        self._buffers = [
            _Buffers(*np.zeros((3, data.size), np.float32), np.zeros(len(data.weights), np.float32))
            for _ in range(threads)
        ]
        assigned = np.empty(len(data.occurrences.users), np.int32)
        self._buffers[0].phi[:] = 1
        _draw_from_prior(data, self._buffers[0], self._uniforms(), assigned)
        totals = np.bincount(assigned, minlength=data.size).astype(np.float32)
        self._chain = _Chain(assigned, assigned.copy(), totals, alpha, beta, data.tag_count * beta)

    @property
    def assigned(self) -> np.ndarray:
        """The correspondence of each tag occurrence, in the order of the labels."""
        return self._chain.assigned

    def sweep(self) -> None:
        sample = partial(_sample_tags, self._data, self._chain, self._uniforms())
        for groups in self._batches:
            jobs = zip(groups, self._buffers, strict=True)
            in_threads(lambda job: sample(*job), jobs, self._threads)
            _commit(self._chain)

    def _uniforms(self) -> np.ndarray:
        return self._random.random(len(self._data.occurrences.users), np.float32)


@lean_kernel
def _sample_tags(
    data: TrainingSet, chain: _Chain, uniforms: np.ndarray, tags: np.ndarray, buffers: _Buffers
) -> None:
    occurrences = data.occurrences
    for place in range(len(chain.totals)):
        buffers.others[place] = chain.totals[place]
        _count(chain, buffers, place, 0)
    for tag in tags:
        first, last = occurrences.starts[tag], occurrences.starts[tag + 1]
        for entry in occurrences.entries[first:last]:
            buffers.others[chain.assigned[entry]] -= 1
            _count(chain, buffers, chain.assigned[entry], 1)
        for index in range(first, last):
            _fetch_ahead(data, chain, index, last)
            entry = occurrences.entries[index]
            _count(chain, buffers, chain.assigned[entry], -1)
            user = occurrences.users[index]
            chain.drawn[entry] = _draw(data, chain, buffers, user, entry, uniforms[index])
            _count(chain, buffers, chain.drawn[entry], 1)
        for entry in occurrences.entries[first:last]:
            buffers.others[chain.assigned[entry]] += 1
            _count(chain, buffers, chain.assigned[entry], 0)
            _count(chain, buffers, chain.drawn[entry], -1)


@lean_kernel
def _count(chain: _Chain, buffers: _Buffers, place: int, change: float) -> None:
    own = buffers.own[place] + np.float32(change)
    buffers.own[place] = own
    total = own + buffers.others[place] + np.float32(chain.smoothing)
    buffers.phi[place] = (own + np.float32(chain.beta)) / total


@lean_kernel
def _fetch_ahead(data: TrainingSet, chain: _Chain, index: int, last: int) -> None:
    """A tag's users are scattered, so each row would otherwise begin with a wait for memory."""
    if index + 2 >= last:
        return
    following, after = data.occurrences.users[index + 1], data.occurrences.users[index + 2]
    prefetch(chain.assigned, data.occurrences.entries[index + 1])
    for weights in data.weights:
        prefetch(weights.starts, data.rows[after])
        start, stop = weights.starts[data.rows[following]], weights.starts[data.rows[following] + 1]
        for entry in range(start, min(stop, start + 64), 16):
            prefetch(weights.columns, entry)
            prefetch(weights.values, entry)


@lean_kernel
def _draw(
    data: TrainingSet, chain: _Chain, buffers: _Buffers, user: int, entry: int, uniform: float
) -> int:
    prior = chain.alpha * _prior_mass(data, buffers, user)
    siblings = range(data.label_starts[user], data.label_starts[user + 1])
    total = prior
    for sibling in siblings:
        if sibling != entry:
            total += buffers.phi[chain.assigned[sibling]]
    point = uniform * total
    for sibling in siblings:
        if sibling != entry:
            total -= buffers.phi[chain.assigned[sibling]]
            if point >= total:
                return chain.assigned[sibling]
    return _locate(data, buffers, user, point / chain.alpha)


@lean_kernel
def _prior_mass(data: TrainingSet, buffers: _Buffers, user: int) -> float:
    """The sum of phi[r] x[u, r], with each source's share left in the buffers."""
    row = data.rows[user]
    total = buffers.phi[-1]
    for source in range(len(data.weights)):
        weights = data.weights[source]
        phi = buffers.phi[data.offsets[source] :]
        buffers.masses[source] = _dot(weights, weights.starts[row], weights.starts[row + 1], phi)
        total += buffers.masses[source]
    return total


@lean_kernel
def _locate(data: TrainingSet, buffers: _Buffers, user: int, point: float) -> int:
    """The correspondence at which the running sum of phi[r] x[u, r] passes `point`."""
    row = data.rows[user]
    for source in range(len(data.weights)):
        if point >= buffers.masses[source]:
            point -= buffers.masses[source]
            continue
        weights = data.weights[source]
        phi = buffers.phi[data.offsets[source] :]
        entry, stop = weights.starts[row], weights.starts[row + 1]
        while entry + _BLOCK < stop:
            mass = _dot(weights, entry, entry + _BLOCK, phi)
            if point < mass:
                break
            point -= mass
            entry += _BLOCK
        while entry + 1 < stop:
            point -= weights.values[entry] * phi[weights.columns[entry]]
            if point < 0:
                break
            entry += 1
        return data.offsets[source] + weights.columns[entry]
    return len(buffers.phi) - 1


@lean_kernel
def _dot(weights: Rows, start: int, stop: int, phi: np.ndarray) -> float:
    columns, values = weights.columns[start:stop], weights.values[start:stop]
    total = np.float32(0)
    for entry in range(len(columns)):
        total += values[entry] * phi[np.uint32(columns[entry])]
    return total


@lean_kernel
def _draw_from_prior(
    data: TrainingSet, buffers: _Buffers, uniforms: np.ndarray, assigned: np.ndarray
) -> None:
    for user in range(len(data.rows)):
        total = _prior_mass(data, buffers, user)
        for entry in range(data.label_starts[user], data.label_starts[user + 1]):
            assigned[entry] = _locate(data, buffers, user, np.float64(uniforms[entry] * total))


@lean_kernel
def _commit(chain: _Chain) -> None:
    for entry in range(len(chain.assigned)):
        if chain.drawn[entry] != chain.assigned[entry]:
            chain.totals[chain.assigned[entry]] -= 1
            chain.totals[chain.drawn[entry]] += 1
            chain.assigned[entry] = chain.drawn[entry]
