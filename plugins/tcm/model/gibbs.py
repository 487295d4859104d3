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

from tcm.inlined import inlined
from tcm.inlined.packing import column_of, weight_of
from tcm.inlined.prefetching import prefetch, prefetch_span
from tcm.kernels import lean_kernel
from tcm.model.training_set import TrainingSet
from tcm.packed import Packed
from tcm.parallel import in_threads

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


@inlined
def _count(chain: _Chain, buffers: _Buffers, place: int, change: float) -> None:
    own = buffers.own[place] + np.float32(change)
    buffers.own[place] = own
    total = own + buffers.others[place] + np.float32(chain.smoothing)
    buffers.phi[place] = (own + np.float32(chain.beta)) / total


@lean_kernel
def _draw(data: TrainingSet, chain: _Chain, buffers: _Buffers, index: int, uniform: float) -> int:
    users, entries = data.occurrences.users, data.occurrences.entries
    user, entry, last = users[index], entries[index], len(users) - 1
    # A tag's users are scattered, so each would otherwise begin with several waits for memory.
    following, soon, later = min(index + 1, last), min(index + 2, last), min(index + 4, last)
    prefetch(data.weights.starts, users[later])
    prefetch(data.label_starts, users[later])
    prefetch(chain.assigned, entries[later])
    prefetch(data.weights.entries, data.weights.starts[users[soon]])
    prefetch(data.weights.entries, data.weights.starts[users[soon] + 1])

    total = chain.alpha * _prior_mass(data.weights, buffers, user, users[following])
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
    return _locate(data.weights, buffers, user, point / chain.alpha)


@lean_kernel
def _prior_mass(weights: Packed, buffers: _Buffers, user: int, following: int) -> float:
    """The sum of phi[r] x[u, r], with each block's share left in the buffers.

    The following user's weights are fetched meanwhile, so that memory is never idle.
    """
    row, mask = weights.entries[weights.starts[user] : weights.starts[user + 1]], weights.mask
    ahead, stop = weights.starts[following], weights.starts[following + 1]
    total = buffers.phi[-1]
    for start in range(0, len(row), _BLOCK):
        prefetch_span(weights.entries, ahead + start, min(ahead + start + _BLOCK, stop))
        block, mass = row[start : start + _BLOCK], np.float32(0)
        for index in range(len(block)):
            mass += weight_of(block[index], mask) * buffers.phi[column_of(block[index], mask)]
        buffers.masses[start // _BLOCK] = mass
        total += mass
    prefetch_span(weights.entries, ahead + len(row), stop)
    return total


@lean_kernel
def _locate(weights: Packed, buffers: _Buffers, user: int, point: float) -> int:
    """The correspondence at which the running sum of phi[r] x[u, r] passes `point`."""
    row, mask = weights.entries[weights.starts[user] : weights.starts[user + 1]], weights.mask
    for start in range(0, len(row), _BLOCK):
        if point < buffers.masses[start // _BLOCK]:
            for entry in row[start : start + _BLOCK]:
                point -= weight_of(entry, mask) * buffers.phi[column_of(entry, mask)]
                if point < 0:
                    break
            return column_of(entry, mask)
        point -= buffers.masses[start // _BLOCK]
    return len(buffers.phi) - 1


@lean_kernel
def _draw_from_prior(
    data: TrainingSet, buffers: _Buffers, uniforms: np.ndarray, assigned: np.ndarray
) -> None:
    for user in range(len(data.label_starts) - 1):
        total = _prior_mass(data.weights, buffers, user, user)
        for entry in range(data.label_starts[user], data.label_starts[user + 1]):
            point = np.float64(uniforms[entry] * total)
            assigned[entry] = _locate(data.weights, buffers, user, point)


@lean_kernel
def _commit(chain: _Chain) -> None:
    for entry in range(len(chain.assigned)):
        if chain.drawn[entry] != chain.assigned[entry]:
            chain.totals[chain.assigned[entry]] -= 1
            chain.totals[chain.drawn[entry]] += 1
            chain.assigned[entry] = chain.drawn[entry]
