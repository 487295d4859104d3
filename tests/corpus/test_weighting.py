from math import log

import numpy as np
import pytest

from tcm.corpus.sources import BY_NAME
from tcm.model.scope import Scope
from tcm.model.suggestions import spellings
from tests.corpora import split_of

# Eight users pass the filter. The stranger has no tag, so is a neighbour only.
PEOPLE = {
    "ann": {
        "description": "jazz jazz tea hello",
        "tags": "Music Tea",
        "messages": ["gig gig tonight", "gig tea", "rain"],
        "follows": "bob cat stranger uncrawled",
    },
    "bob": {"description": "jazz jazz bike hello", "tags": "Music Bike", "messages": ["tea rain"]},
    "cat": {"description": "bike hello", "tags": "Bike", "messages": ["rain"]},
    "dan": {"description": "hello", "tags": "Bike", "follows": "ann"},
    **{f"extra{n}": {"description": "hello", "tags": "Cats"} for n in range(4)},
    "stranger": {"description": "tea unheard"},
}


def weights_of(split, user, name):
    scope = Scope.of(split, [BY_NAME[name]])
    profile = split.profiles(split.corpus.user_ids.find([user]))
    places, values = scope.weigh(profile, split.everyone)[name].row(0)
    items = scope.lexicons[name].items[places]
    return dict(zip(spellings(split.corpus, name).take(items), values.tolist(), strict=True))


@pytest.mark.parametrize(
    ("source", "by_hand"),
    [
        (
            "UM",
            {
                "gig": 2 / 3 * log(8 / 1),
                "tonight": 1 / 3 * log(8 / 1),
                "tea": 1 / 3 * log(8 / 2),
                "rain": 1 / 3 * log(8 / 3),
            },
        ),
        ("UD", {"jazz": 2 / 4 * log(8 / 2), "tea": 1 / 4 * log(8 / 1)}),
        ("NT", {"Music": 1 / 4 * log(8 / 2), "Bike": 2 / 4 * log(8 / 3)}),
        ("ND", {"jazz": 1 / 4 * log(8 / 2), "bike": 2 / 4 * log(8 / 2), "tea": 1 / 4 * log(8 / 1)}),
        ("FT", {"Bike": 1 / 1 * log(8 / 3)}),
    ],
)
def test_weights_match_the_papers_formulas(source, by_hand):
    expected = {item: weight / sum(by_hand.values()) for item, weight in by_hand.items()}
    assert weights_of(split_of(PEOPLE), "ann", source) == pytest.approx(expected)


def test_a_hidden_neighbors_tags_carry_no_weight():
    split = split_of(PEOPLE)
    assert weights_of(split.without(split.corpus.user_ids.find(["bob"])), "ann", "NT") == {
        "Bike": 1
    }


def test_a_word_that_no_training_user_has_carries_no_weight():
    split = split_of(PEOPLE)
    without_ann = split.without(split.corpus.user_ids.find(["ann"]))
    assert set(weights_of(without_ann, "ann", "UM")) == {"tea", "rain"}


def test_the_tag_threshold_is_applied_again_without_hidden_users():
    split = split_of(PEOPLE | {"eve": {"tags": "Cats Bike"}}, tag_count_over=1)
    assert split.corpus.tag_names.take(split.tags) == ["Bike", "Cats", "Music"]
    rest = split.without(split.corpus.user_ids.find(["bob"]))
    assert split.corpus.tag_names.take(rest.tags) == ["Bike", "Cats"]
    assert "ann" not in split.corpus.user_ids.take(rest.users)
    np.testing.assert_array_equal(rest.tag_counts, [3, 5])
