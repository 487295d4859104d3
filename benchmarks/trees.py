"""Seconds to rank tags and to build each tree, on generated documents."""

from functools import partial

import numpy as np
from scipy.sparse import coo_array

from benchmarks.measuring import timed
from tcm.hierarchy.builders import BUILDERS, Study, build
from tcm.hierarchy.vocabulary import Vocabulary
from tcm.rows import Rows
from tcm.settings import Settings

_DOCUMENTS_PER_TAG = 20
_TOPICS_PER_DOCUMENT = 3
_BRANCHES = 8


def time_trees(tags: int) -> dict[str, float]:
    _seconds(100)  # Compiling is not timed.
    return _seconds(tags)


def _seconds(tags: int) -> dict[str, float]:
    settings, documents = Settings(), _documents(tags)
    names = [f"tag {tag}" for tag in range(tags)]
    vocabulary = Vocabulary(names, names, [name.split() for name in names])

    study, ranking = timed(partial(Study.of, vocabulary, documents, settings.thread_count))
    builders = {method: timed(partial(build, method, study, settings))[1] for method in BUILDERS}
    return {"ranking": ranking, **builders}


def _documents(tags: int) -> Rows:
    """Each has a few topics of an even tree, and about half of the tags above them."""
    random, count = np.random.default_rng(0), tags * _DOCUMENTS_PER_TAG
    owners = np.repeat(np.arange(count), _TOPICS_PER_DOCUMENT)
    topics = random.integers(tags, size=len(owners))
    pairs = [np.stack([owners, topics])]
    while len(topics):
        owners, topics = owners[topics >= _BRANCHES], topics[topics >= _BRANCHES] // _BRANCHES - 1
        pairs.append(np.stack([owners, topics])[:, random.random(len(topics)) < 0.5])
    entries = np.concatenate(pairs, axis=1)
    return Rows.from_scipy(coo_array((np.ones(entries.shape[1]), entries), (count, tags)).tocsr())
