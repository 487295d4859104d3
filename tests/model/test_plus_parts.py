"""The default model's kernels, each against a slow and obvious version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from tcm.model.base import Table
from tcm.model.dense import best
from tcm.model.plus.contrast import fit_contrast, predict_all
from tcm.model.plus.expected import Choice, Context, expected_table
from tcm.model.plus.lookalikes import Lookalikes
from tcm.model.plus.network import fit_network
from tcm.model.plus.trimming import largest
from tcm.model.scope import by_source, source_values
from tcm.model.training_set import Occurrences
from tcm.rows import Rows
from tests.corpora import dense

few_values = arrays(np.float32, (4, 9), elements=st.sampled_from([0, 2**-10, 0.25, 0.5, 1]))


def sparse(matrix):
    return Rows.from_scipy(csr_array(matrix))


def random_case(seed, users=80, words=30, tags=7):
    random = np.random.default_rng(seed)
    weights = random.random((users, words)) * (random.random((users, words)) < 0.3)
    weights[:, 0] += 0.01
    return weights / weights.sum(axis=1, keepdims=True), random.random((users, tags)) < 0.3


@given(few_values, st.integers(1, 10))
def test_trimming_keeps_the_largest(matrix, most):
    kept = dense(largest(sparse(matrix), most, rescale=False), 9)
    np.testing.assert_array_equal(np.sort(kept)[:, -most:], np.sort(matrix)[:, -most:])
    assert ((kept > 0).sum(axis=1) <= most).all()
    assert ((kept == matrix) | (kept == 0)).all()


@given(few_values, st.integers(1, 9))
def test_best_is_a_stable_sort_of_the_positive_scores(scores, top):
    order = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    expected = np.where(np.take_along_axis(scores, order, 1) > 0, order, -1)
    np.testing.assert_array_equal(best(scores, top).tags, expected)


@given(st.integers(0, 99), st.integers(1, 4), st.integers(1, 3))
def test_expected_counts_follow_their_equations(seed, passes, threads):
    weights, tags = random_case(seed)
    denominators = (weights.T @ tags.sum(axis=1) + 3.5)[:, None]
    phi = np.ones((30, 7))
    for _ in range(passes):
        counts = phi * (weights.T @ (tags / (weights @ phi)))
        phi = (counts + 3.5 / 7) / denominators
    context = Context.of(sparse(weights), 30, sparse(tags), np.full(7, -1, np.int32))
    occurrences = Occurrences.of(sparse(tags), 7)
    table, assigned = expected_table(context, occurrences, Choice(passes, 3.5), 1e-9, threads)
    np.testing.assert_allclose(dense(table.counts, 7), counts, rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(assigned, tags.sum(axis=0), rtol=1e-4)


def test_lookalikes_vote_by_cubed_cosine():
    weights, tags = random_case(0)
    tags[:, 0] = True
    asked, _ = random_case(1, users=5)
    lookalikes = Lookalikes.of(
        {"UD": sparse(weights)}, {"UD": 30}, {"UD": 1}, sparse(tags), {"UD": 80}
    )
    votes = np.zeros((2, 5, 7), np.float32)
    circles = lookalikes.find(by_source({"UD": sparse(asked)}, 5), Rows.empty(5))
    lookalikes.vote(circles, *votes)
    cosines = np.sqrt(asked) @ np.sqrt(weights).T
    np.testing.assert_allclose(circles.similarities, -np.sort(-cosines)[:, :60], rtol=1e-5)
    for circle, found in zip((60, 10), votes, strict=True):
        cubes = (cosines * (cosines >= np.sort(cosines)[:, [-circle]])) ** 3
        np.testing.assert_allclose(found, cubes @ tags / cubes.sum(axis=1)[:, None], rtol=1e-4)


def test_contrast_learns_evidence_against_a_tag():
    words = np.tile([[1, 0], [0.5, 0.5]], (100, 1))
    labels = sparse(words[:, :1] == 1)
    tables = {"UD": Table(sparse(np.ones((2, 1))), np.ones(2))}
    contrast = fit_contrast(
        {"UD": sparse(words)},
        tables,
        source_values({"UD": 1}),
        labels,
        np.array([0.5]),
        passes=2,
        seed=0,
    )
    out = np.empty((2, 1), np.float32)
    predict_all(
        by_source({"UD": sparse(words[:2])}, 2),
        contrast.rows(tables),
        contrast.scales,
        contrast.biases,
        out,
    )
    log_odds = np.sqrt(words[:2]) @ contrast.coefficients["UD"] + contrast.biases
    assert contrast.coefficients["UD"][1] < 0
    assert out[0, 0] > 0.9 > 0.1 > out[1, 0]
    np.testing.assert_allclose(out[:, 0], 1 / (1 + np.exp(-log_odds)), atol=0.005)


def test_the_network_learns_probabilities_that_no_linear_model_could():
    random = np.random.default_rng(0)
    features = np.zeros((40_000, 3), np.float32)
    features[:, 1:] = random.integers(2, size=(40_000, 2))
    chances = np.where(features[:, 1] == features[:, 2], 0.8, 0.1)
    chosen = (random.random(40_000) < chances).astype(np.float32)
    network = fit_network(features, chosen, users=40_000, seed=0)
    assert network.probabilities(features[:50]) == pytest.approx(chances[:50], abs=0.02)
