from collections import Counter
from itertools import product
from math import lgamma

import numpy as np
import pytest

from benchmarks.plain_sampler import PlainSampler
from tcm.corpus.split import fold
from tcm.evaluation.metrics import mean_f
from tcm.model import paper
from tcm.model.gibbs import Sampler
from tcm.model.scope import Scope
from tcm.model.training_set import Occurrences, TrainingSet
from tcm.packed import Packed
from tcm.rows import Rows
from tests.corpora import real_split, resettled, sample_split

ALPHA, BETA = 1.5, 0.3
# Two users, two tags; correspondences 0 and 1 are words, and 2 is the global one.
WEIGHTS = np.array([[0.7, 0.3, 1], [0, 1, 1]])
LABELS = Rows.of([2, 1], [0, 1, 0])


def tiny_case():
    words = Rows.of([2, 1], [0, 1, 1], [0.7, 0.3, 1])
    weights, offsets = Packed.of([words], 2, 3), np.array([0, 2])
    return TrainingSet(weights, offsets, LABELS.starts, Occurrences.of(LABELS, 2))


def exact_posterior():
    """The collapsed joint of section 3.1, for every assignment."""
    joint = {}
    for state in product([0, 1, 2], [0, 1, 2], [1, 2]):
        by_user = Counter(zip(LABELS.owners, state, strict=True))
        by_tag = Counter(zip(state, LABELS.columns, strict=True))
        joint[state] = np.exp(
            sum(
                lgamma(n + ALPHA * WEIGHTS[at]) - lgamma(ALPHA * WEIGHTS[at])
                for at, n in by_user.items()
            )
            + sum(lgamma(n + BETA) - lgamma(BETA) for n in by_tag.values())
            - sum(lgamma(n + 2 * BETA) - lgamma(2 * BETA) for n in Counter(state).values())
        )
    return {state: mass / sum(joint.values()) for state, mass in joint.items()}


@pytest.mark.parametrize("kind", ["plain", "tag by tag"])
def test_a_sampler_visits_states_as_the_exact_posterior_says(kind):
    sampler = Sampler(tiny_case(), ALPHA, BETA, seed=1, threads=1)
    if kind == "plain":
        sampler = PlainSampler(tiny_case(), LABELS, ALPHA, BETA, sampler.assigned)
    visits, sweeps = Counter(), 20_000
    for _ in range(sweeps):
        sampler.sweep()
        visits[tuple(sampler.assigned.tolist())] += 1 / sweeps
    assert dict(visits) == pytest.approx(exact_posterior(), abs=0.01)


def test_one_seed_gives_one_result_at_any_thread_count():
    split = sample_split()
    data = TrainingSet.of(split, paper.paper_sources(split))

    def assigned(seed, threads):
        sampler = Sampler(data, 10.0, 0.1, seed, threads)
        for _ in range(3):
            sampler.sweep()
        return sampler.assigned.tolist()

    assert assigned(0, 1) == assigned(0, 2) == assigned(0, 7) != assigned(1, 1)


def test_the_parallel_sampler_is_as_accurate_as_the_sequential_one(real_data):
    held, users = fold(real_split(real_data / "citeulike"), 0)
    profiles, answers, sources = (
        held.profiles(users),
        held.answers(users),
        paper.paper_sources(held),
    )
    data, scope = TrainingSet.of(held, sources), Scope.of(held, sources)
    differences = []
    for seed in range(4):
        plain = PlainSampler(
            data, held.labels, 10.0, 0.1, Sampler(data, 10.0, 0.1, seed, 1).assigned
        )
        for _ in range(held.settings.sweeps):
            plain.sweep()
        models = (
            paper.train(resettled(held, seed=seed), sources),
            paper.estimate(held, scope, data, plain.assigned),
        )
        parallel, sequential = (mean_f(model.rank(profiles, 10).tags, answers) for model in models)
        differences.append(parallel - sequential)
    assert abs(np.mean(differences)) < 0.005
