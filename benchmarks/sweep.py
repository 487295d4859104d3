"""A Gibbs sweep, beside the plain sampler's and beside the machine's memory bandwidth."""

import numpy as np

from benchmarks.measuring import median_seconds, show
from benchmarks.plain_sampler import PlainSampler
from tcm.corpus.split import Split
from tcm.inlined.sums import total_of
from tcm.kernels import lean_kernel
from tcm.model.gibbs import Sampler
from tcm.model.paper import paper_sources
from tcm.model.training_set import TrainingSet
from tcm.parallel import in_threads

_STREAMED_BYTES = 1 << 31


def time_sweeps(split: Split) -> tuple[float, float]:
    """Seconds for a sweep of ours and of the plain sampler, after a first one each."""
    settings, data = split.settings, TrainingSet.of(split, paper_sources(split))
    alpha, beta, threads = settings.alpha, settings.beta, settings.thread_count
    sampler = Sampler(data, alpha, beta, settings.seed, threads)
    plain = PlainSampler(data, split.labels, alpha, beta, sampler.assigned)
    sampler.sweep()
    plain.sweep()
    ours, theirs = median_seconds(sampler.sweep, 7), median_seconds(plain.sweep)

    candidates = data.weights.lengths
    streamed = float(candidates @ split.labels.lengths) * data.weights.entries.itemsize / ours
    bandwidth = _bandwidth(threads)
    show(
        f"A sweep: {len(split.users):,} users, {len(split.tags):,} tags, "
        f"{np.mean(candidates):,.0f} candidates a user",
        {
            "plain sampler, s": theirs,
            f"ours on {threads} threads, s": ours,
            "ratio": theirs / ours,
            "weights read, GB/s": streamed / 1e9,
            "memory bandwidth, GB/s": bandwidth / 1e9,
            "share of the bandwidth": streamed / bandwidth,
        },
    )
    return ours, theirs


def _bandwidth(threads: int) -> float:
    parts = np.array_split(np.ones(_STREAMED_BYTES // 4, np.float32), threads)
    return _STREAMED_BYTES / median_seconds(lambda: in_threads(_sum, parts, threads), 5)


@lean_kernel
def _sum(values: np.ndarray) -> np.float32:
    return total_of(values)
