import math

import numpy as np
from hypothesis import given
from pytest import approx

from tcm.hierarchy.likeness import likeness
from tcm.hierarchy.ranking import topic_entropy
from tcm.hierarchy.relations import STRONGEST, relate
from tcm.rows import Rows
from tests.hierarchy.documents import any_documents, encode, study_of
from tests.hierarchy.planted import plant


@given(any_documents)
def test_relations_match_counting_by_hand(documents):
    names, rows = encode(documents)
    relations = relate(rows, len(names))
    having = [{place for place, tags in enumerate(documents) if name in tags} for name in names]
    expected = {
        (first, second): len(ours & theirs)
        for first, ours in enumerate(having)
        for second, theirs in enumerate(having)
        if first != second and ours & theirs
    }
    pairs = list(zip(relations.similarity.owners, relations.similarity.columns, strict=True))
    assert dict(zip(pairs, relations.shared, strict=True)) == expected

    for entry, (first, second) in enumerate(pairs):
        cosine = expected[first, second] / math.sqrt(len(having[first]) * len(having[second]))
        affinity = sum(
            math.sqrt(counts[names[first]] * counts[names[second]])
            / sum(map(math.sqrt, counts.values()))
            for counts in (documents[place] for place in having[first] & having[second])
        )
        assert relations.similarity.values[entry] == approx(cosine)
        assert relations.affinity[entry] == approx(affinity, rel=1e-5)


def test_tags_that_only_share_long_documents_meet_by_chance():
    random = np.random.default_rng(0)
    lengths = np.repeat([2, 20], [4000, 400])
    names, rows = encode([random.choice(60, length, replace=False).tolist() for length in lengths])
    relations = relate(rows, len(names))
    assert relations.shared.sum() == approx(relations.chance_shared.sum(), rel=0.03)


def test_relations_are_few_and_the_same_on_any_threads():
    planted = plant("crowd", 0, documents=3000)
    alone, together = (relate(planted.documents, planted.tags, threads) for threads in (1, 3))
    assert STRONGEST <= alone.similarity.lengths.max() <= 2 * STRONGEST
    np.testing.assert_equal(alone, together)


def test_a_tied_document_is_split_among_its_topics():
    names, rows = encode([["rock", "punk"], ["rock", "folk"]])
    entropy = dict(zip(names, topic_entropy(rows, 3), strict=True))
    assert entropy["rock"] == approx(0.5 * math.log10(2) + 0.5 * math.log10(4))


@given(any_documents)
def test_information_is_the_scaled_product(documents):
    _, relations, ranks, _ = study_of(*encode(documents))
    product = ranks.entropy * np.log1p(ranks.raw_count) * np.log1p(relations.users)
    assert ranks.information * product.max() == approx(product)
    assert np.isfinite(ranks.learned).all()


def test_both_rankings_put_parents_before_their_children():
    planted = plant("paths", 0)
    ranks = study_of([str(tag) for tag in range(planted.tags)], planted.documents).ranks
    children = np.flatnonzero(planted.parents >= 0)
    assert ranks.training_pairs > 100
    for scores in (ranks.information, ranks.learned):
        assert np.mean(scores[planted.parents[children]] > scores[children]) > 0.9


def test_likeness_is_the_cosine_of_correspondences():
    vectors = Rows.of([2, 1, 1, 0], [0, 1, 1, 2], [3, 4, 7, 1])
    expected = np.zeros((4, 4))
    expected[0, 1] = expected[1, 0] = 0.8
    assert likeness(vectors).to_scipy(4).toarray() == approx(expected)
