import numpy as np
import pytest

from tcm.corpus.split import fold
from tcm.model import analysis, paper
from tcm.model.base import Table
from tcm.model.methods import TCM
from tcm.model.validation import validate
from tcm.rows import Rows
from tests.corpora import dense, sample_split


@pytest.fixture(scope="module")
def trained():
    split, users = fold(sample_split(), 0)
    return split, TCM.fit(split), split.profiles(users[:50])


def test_scores_are_section_3_2s_sum(trained):
    split, model, profiles = trained
    expected = 0
    for name, weights in model.batch(profiles).weights.items():
        counts = dense(model.tables[name].counts, len(split.tags)).round() + 0.1
        phi = counts / counts.sum(axis=1, keepdims=True)
        expected += model.parameters.source_weights[name] * dense(weights, len(phi)) @ phi
    ranking = model.rank(profiles, 10)
    np.testing.assert_allclose(ranking.scores, -np.sort(-expected)[:, :10], rtol=1e-4)
    np.testing.assert_allclose(ranking.scores, np.take_along_axis(expected, ranking.tags, 1), 1e-4)


def test_evidence_is_the_largest_terms_of_that_sum(trained):
    split, model, profiles = trained
    ranking, grounds = model.explain(profiles, 1, np.empty(0, int))
    terms = np.hstack(
        [
            model.parameters.source_weights[name]
            * dense(weights, model.tables[name].phi.height)
            * dense(model.tables[name].phi, len(split.tags)).T[ranking.tags[:, 0]]
            for name, weights in model.batch(profiles).weights.items()
        ]
    )
    np.testing.assert_allclose(grounds.contributions[:, 0], -np.sort(-terms)[:, :3], rtol=1e-4)


def test_training_conserves_each_tags_count(trained):
    split, model, _ = trained
    counts = analysis.source_counts(model.parameters)
    assert list(counts) == ["UM", "UD", "NT", "ND", "global"]
    np.testing.assert_array_equal(sum(counts.values()), split.tag_counts)


def test_validation_normalises_each_sources_f_and_traces_a_rising_likelihood():
    split = sample_split()
    validation = validate(split, paper.paper_sources(split), trace=True)
    f = validation.source_f
    assert validation.source_weights == pytest.approx({s: f[s] / sum(f.values()) for s in f})
    assert len(validation.likelihood) == 15
    assert validation.likelihood[-1] > validation.likelihood[0]
    overlap = analysis.overlap(validation)
    assert overlap["UM"]["correct"] * overlap["UM"]["shared"]["NT"] == pytest.approx(
        overlap["NT"]["correct"] * overlap["NT"]["shared"]["UM"]
    )


def test_characteristic_scores_match_worked_values():
    counts = {"UD": np.array([6, 2]), "global": np.array([2, 10])}
    assert analysis.source_shares(counts, 10) == {"UD": 18 / 40, "global": 22 / 40}
    best = analysis.characteristic_tags(counts, 0.1, 1)
    assert {name: tags.tolist() for name, tags in best.items()} == {"UD": [0], "global": [1]}

    # Correspondence 0 has counts (4, 2), and 1 has (2, 0); beta is 0.5.
    table = Table(Rows.of([2, 1], [0, 1, 0], [4 / 7, 2 / 7, 2 / 3]), np.array([7.0, 3.0]))
    found = analysis.characteristic_correspondences({"UD": table}, np.array([8, 12]), 0.5, 5)
    assert found.correspondences.tolist() == [0, 1, 0]
    assert found.ranks.tolist() == [1, 2, 1]
    assert found.scores == pytest.approx([4.5 / 7 * 4 / 8, 2.5 / 3 * 2 / 8, 2.5 / 7 * 2 / 12])
