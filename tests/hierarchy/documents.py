"""Small sets of documents, written out by name."""

import numpy as np
from hypothesis import strategies as st

from tcm.dumps.text import words_of
from tcm.hierarchy.builders import Study, build
from tcm.hierarchy.vocabulary import Vocabulary
from tcm.rows import Rows
from tcm.settings import Settings

any_documents = st.lists(
    st.dictionaries(st.sampled_from("abcdefghijkl"), st.integers(1, 4), max_size=6), max_size=30
).filter(any)


def encode(documents):
    """Names and rows for documents that are dicts of counts, or lists of tags."""
    counted = [d if isinstance(d, dict) else dict.fromkeys(d, 1) for d in documents]
    names = sorted({tag for document in counted for tag in document})
    columns = [names.index(tag) for document in counted for tag in document]
    counts = [count for document in counted for count in document.values()]
    return names, Rows.of([len(document) for document in counted], columns, counts)


def study_of(names, rows):
    return Study.of(Vocabulary(names, names, [words_of(name) for name in names]), rows)


def parents_by(method, documents, **settings):
    names, rows = encode(documents)
    tree = build(method, study_of(names, rows), Settings(**settings))
    return dict(zip(names, np.array([*names, None])[tree.parents], strict=True))
