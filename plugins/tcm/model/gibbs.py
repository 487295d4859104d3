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

from tcm.intrinsics import prefetch, prefetch_span
from tcm.model.training_set import TrainingSet
from tcm.parallel import in_threads, lean_kernel

_BATCHES = 4
_BLOCK = 128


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
    masses: np.ndarray  # of each block of one user's weights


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
        self._buffers = [_Buffers(*np.zeros((4, data.size), np.float32)) for _ in range(threads)]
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
            entry = occurrences.entries[index]
            _count(chain, buffers, chain.assigned[entry], -1)
            chain.drawn[entry] = _draw(data, chain, buffers, index, uniforms[index])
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
def _draw(data: TrainingSet, chain: _Chain, buffers: _Buffers, index: int, uniform: float) -> int:
    users, entry = data.occurrences.users, data.occurrences.entries[index]
    user, following = users[index], users[min(index + 1, len(users) - 1)]
    # A tag's users are scattered, so each would otherwise begin with several waits for memory.
    later = min(index + 2, len(users) - 1)
    prefetch(chain.assigned, data.occurrences.entries[later])
    prefetch(data.label_starts, users[later])
    for weights in data.weights:
        prefetch(weights.starts, data.rows[users[later]])

    total = chain.alpha * _prior_mass(data, buffers, user, following)
    siblings = range(data.label_starts[user], data.label_starts[user + 1])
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
def _prior_mass(data: TrainingSet, buffers: _Buffers, user: int, following: int) -> float:
    """The sum of phi[r] x[u, r], with each block's share left in the buffers.

    The following user's weights are fetched meanwhile, so that memory is never idle.
    """
    row, next_row = data.rows[user], data.rows[following]
    total, block = buffers.phi[-1], 0
    for source in range(len(data.weights)):
        weights, phi = data.weights[source], buffers.phi[data.offsets[source] :]
        ahead, next_stop = weights.starts[next_row], weights.starts[next_row + 1]
        stop = weights.starts[row + 1]
        for start in range(weights.starts[row], stop, _BLOCK):
            prefetch_span(weights, ahead, min(ahead + _BLOCK, next_stop))
            ahead += _BLOCK
            end = min(start + _BLOCK, stop)
            columns, values = weights.columns[start:end], weights.values[start:end]
            mass = np.float32(0)
            for entry in range(len(columns)):
                mass += values[entry] * phi[np.uint32(columns[entry])]
            buffers.masses[block] = mass
            total += mass
            block += 1
        prefetch_span(weights, ahead, next_stop)
    return total


@lean_kernel
def _locate(data: TrainingSet, buffers: _Buffers, user: int, point: float) -> int:
    """The correspondence at which the running sum of phi[r] x[u, r] passes `point`."""
    row, block = data.rows[user], 0
    for source in range(len(data.weights)):
        weights, offset = data.weights[source], data.offsets[source]
        for start in range(weights.starts[row], weights.starts[row + 1], _BLOCK):
            if point < buffers.masses[block]:
                last = min(start + _BLOCK, weights.starts[row + 1]) - 1
                for entry in range(start, last):
                    point -= weights.values[entry] * buffers.phi[offset + weights.columns[entry]]
                    if point < 0:
                        return offset + weights.columns[entry]
                return offset + weights.columns[last]
            point -= buffers.masses[block]
            block += 1
    return len(buffers.phi) - 1


@lean_kernel
def _draw_from_prior(
    data: TrainingSet, buffers: _Buffers, uniforms: np.ndarray, assigned: np.ndarray
) -> None:
    for user in range(len(data.rows)):
        total = _prior_mass(data, buffers, user, user)
        for entry in range(data.label_starts[user], data.label_starts[user + 1]):
            assigned[entry] = _locate(data, buffers, user, np.float64(uniforms[entry] * total))


@lean_kernel
def _commit(chain: _Chain) -> None:
    for entry in range(len(chain.assigned)):
        if chain.drawn[entry] != chain.assigned[entry]:
            chain.totals[chain.assigned[entry]] -= 1
            chain.totals[chain.drawn[entry]] += 1
            chain.assigned[entry] = chain.drawn[entry]
