from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tcm.corpus import build, weighting
from tests.corpora import resettled, sample_split, split_of

texts = st.lists(st.sampled_from(["tea", "jazz", "雨", "rain"]), max_size=5).map(" ".join)
TAGGED = {f"user{n}": {"description": "tea jazz 雨", "tags": "Music Tea"} for n in range(8)}


@settings(max_examples=15)
@given(texts, st.lists(texts, max_size=6))
def test_words_are_counted_by_use_or_by_message_in_batches_of_any_size(description, messages):
    people = TAGGED | {"stranger": {"description": description, "messages": messages}}
    with patch.dict(build._BATCH_ROWS, description=2, messages=2):
        corpus = split_of(people).corpus

    def counts(part):
        words, times = part.row(corpus.user_ids.find(["stranger"])[0])
        return dict(zip(corpus.words.take(words), times, strict=True))

    def known(words):
        return Counter(word for word in words if word != "rain")  # No eligible user wrote it.

    assert counts(corpus.profiles.description) == known(description.split())
    assert counts(corpus.profiles.messages) == known(w for m in messages for w in set(m.split()))


@pytest.mark.parametrize("threads", [1, 3])
def test_training_gets_the_weights_that_suggesting_does(threads):
    split = resettled(sample_split(), threads=threads)
    profiles = split.profiles(split.corpus.eligible)
    for source in split.sources:
        with patch.object(weighting, "_CHUNK_USERS", 7):
            lexicon, packed = split.weights(source)
        found = packed.take(np.arange(profiles.size))
        expected = weighting.weigh(source, lexicon, profiles, split.everyone)
        assert found.starts.tolist() == expected.starts.tolist()
        assert found.columns.tolist() == expected.columns.tolist()
        np.testing.assert_allclose(found.values, expected.values, rtol=packed.rounding)
