import numpy as np
import pytest
from scipy.stats import ttest_rel

from tcm.evaluation.significance import all_pairs, fold_difference, holm, paired_difference


def test_the_paired_test_is_students():
    ours, theirs = np.random.default_rng(0).random((2, 50))
    expected = ttest_rel(ours, theirs)
    mean = (ours - theirs).mean()
    assert paired_difference(ours, theirs) == pytest.approx(
        (mean, *expected.confidence_interval(), expected.pvalue)
    )


def test_the_interval_over_folds_allows_for_their_shared_training_users():
    # Differences 1..5 have variance 2.5, so the margin is 2.7764 * sqrt(2.5 * (1/5 + 1/4)).
    mean, low, high, _ = fold_difference([2, 3, 4, 5, 6], [1, 1, 1, 1, 1])
    assert (mean, low, high) == pytest.approx((3, 3 - 2.9449, 3 + 2.9449), abs=1e-4)


def test_scores_that_do_not_vary():
    assert paired_difference([0.5, 0.25], [0.5, 0.25]) == (0, 0, 0, 1)
    assert paired_difference([1, 0.5], [0.5, 0]) == (0.5, 0.5, 0.5, 0)


def test_holm_worked_values():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]


def test_pairs_put_the_better_method_first_and_tell_a_gain_from_noise():
    random = np.random.default_rng(1)
    difficulty = random.random(400)
    gains = {"a": 0, "twin": 0, "best": 0.02}
    pairs = all_pairs({name: difficulty + random.normal(g, 0.03, 400) for name, g in gains.items()})
    assert len(pairs) == 3
    assert {pair for pair, test in pairs.items() if test.p < 0.05} == {
        ("best", "a"),
        ("best", "twin"),
    }


def test_many_equal_methods_are_seldom_told_apart():
    trials = np.random.default_rng(2).random((200, 8, 30))
    tests = (all_pairs(dict(zip("abcdefgh", trial, strict=True))) for trial in trials)
    assert np.mean([min(test.p for test in pairs.values()) < 0.05 for pairs in tests]) < 0.08
