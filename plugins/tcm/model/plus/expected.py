"""TCM's correspondences from expected counts, one source at a time.

One Gibbs sample gives each tag occurrence to a single correspondence. Here it is shared among
them all, by its posterior:

    n[r, t] = sum over users u with t of  x[u, r] phi[r, t] / (sum over q of x[u, q] phi[q, t])
    phi[r, t] = (n[r, t] + beta) / (n[r] + |T| beta)

n[r] stays what the prior expects, the sum of x[u, r] over all occurrences. A correspondence then
pays for the users who have it and lack the tag, and each tag is fitted alone, in cache.
"""

from typing import NamedTuple

import numpy as np

from tcm.inlined.prefetching import prefetch_rows
from tcm.inlined.sums import add_row, add_scaled
from tcm.kernels import lean_kernel
from tcm.model.base import Table
from tcm.model.training_set import Occurrences
from tcm.parallel import in_threads
from tcm.rows import Rows

_GROUPS_A_THREAD = 4


class Choice(NamedTuple):
    passes: int
    smoothing: float  # |T| beta


class Context(NamedTuple):
    """One source of the training users."""

    weights: Rows
    exposure: np.ndarray  # n[r]
    namesakes: np.ndarray  # for each tag, a correspondence that may not explain it, or -1

    @classmethod
    def of(cls, weights: Rows, size: int, labels: Rows, namesakes: np.ndarray) -> "Context":
        exposure = weights.to_scipy(size).T @ labels.lengths.astype(np.float32)
        return cls(weights, exposure, namesakes)


class _Job(NamedTuple):
    passes: int
    beta: np.float32
    least_share: np.float32
    denominators: np.ndarray
    phi: np.ndarray
    sums: np.ndarray
    touched: np.ndarray


def expected_table(
    context: Context, occurrences: Occurrences, choice: Choice, least_share: float, threads: int
) -> tuple[Table, np.ndarray]:
    """The entries that hold `least_share` of n[r] or more, and each tag's count before pruning."""
    tag_count, size = len(context.namesakes), len(context.exposure)
    denominators = context.exposure + np.float32(choice.smoothing)
    beta = np.float32(choice.smoothing / max(tag_count, 1))
    assigned, lengths = np.zeros(tag_count), context.weights.lengths

    def fit(tags: range) -> Rows:
        users = occurrences.users[occurrences.starts[tags.start] : occurrences.starts[tags.stop]]
        room = min(int(lengths[users].sum()), len(tags) * size) + 1
        out = Rows(np.zeros(len(tags) + 1, np.int64), np.empty(room, "i4"), np.empty(room, "f4"))
        buffers = np.ones(size, np.float32), np.zeros(size, np.float32), np.empty(size + 1, "i4")
        job = _Job(choice.passes, beta, np.float32(least_share), denominators, *buffers)
        _fit_tags(context, occurrences, tags.start, job, assigned, out)
        return out.span(slice(0, len(tags)))

    by_tag = Rows.stack(in_threads(fit, _ranges(occurrences, threads), threads))
    return Table(by_tag.transposed(size), denominators), assigned


def _ranges(occurrences: Occurrences, threads: int) -> list[range]:
    """The tags in runs with about as many occurrences each."""
    starts, groups = occurrences.starts, _GROUPS_A_THREAD * threads if threads > 1 else 1
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], groups + 1)[1:-1]).tolist()
    return list(map(range, [0, *cuts], [*cuts, len(starts) - 1]))


@lean_kernel
def _fit_tags(
    context: Context,
    occurrences: Occurrences,
    first_tag: int,
    job: _Job,
    assigned: np.ndarray,
    out: Rows,
) -> None:
    size = 0
    for index in range(len(out.starts) - 1):
        tag = first_tag + index
        users = occurrences.users[occurrences.starts[tag] : occurrences.starts[tag + 1]]
        namesake, touched = context.namesakes[tag], job.touched[:0]
        for turn in range(job.passes):
            for place in touched:
                count = job.phi[place] * job.sums[place]
                job.phi[place] = (count + job.beta) / job.denominators[place]
                job.sums[place] = 0
            if namesake >= 0:
                job.phi[namesake] = 0
            assigned[tag], listed = _share_out(context.weights, users, job, turn == 0)
            if turn == 0:
                touched = job.touched[:listed]
        for place in touched:
            count = job.phi[place] * job.sums[place]
            assigned[tag] += count
            out.columns[size], out.values[size] = place, count / job.denominators[place]
            size += count >= job.least_share * context.exposure[place]
            job.phi[place], job.sums[place] = 1, 0
        if namesake >= 0:
            job.phi[namesake] = 1
        out.starts[index + 1] = size


@lean_kernel
def _share_out(weights: Rows, users: np.ndarray, job: _Job, listing: bool) -> tuple[int, int]:
    """Add each user's x / (x . phi) to the sums, perhaps listing the correspondences met.

    Returns how many users have nothing to explain the tag, and how many were listed.
    """
    unexplained, listed = 0, 0
    for index, user in enumerate(users):
        prefetch_rows(weights, users, index)
        columns = weights.columns[weights.starts[user] : weights.starts[user + 1]]
        values = weights.values[weights.starts[user] : weights.starts[user + 1]]
        mass = np.float32(0)
        for entry in range(len(columns)):
            mass += values[entry] * job.phi[np.uint32(columns[entry])]
        if mass == 0:
            unexplained += 1
        elif listing:
            listed = add_row(weights, user, np.float32(1) / mass, job.sums, job.touched, listed)
        else:
            add_scaled(weights, user, np.float32(1) / mass, job.sums)
    return unexplained, listed
