"""A second measure of similarity: tags are alike when the same correspondences explain them.

Unlike W, it can relate tags that nobody uses together, such as two words for one thing.
"""

import numpy as np

from tcm.hierarchy.relations import CHUNK_TAGS, STRONGEST, strongest
from tcm.parallel import chunks, in_threads
from tcm.rows import Rows

_TAG_CORRESPONDENCES = 200
_CORRESPONDENCE_TAGS = 100


def likeness(tag_vectors: Rows, threads: int = 1) -> Rows:
    """For each tag, the tags whose vectors have the highest cosine with its own."""
    tags, width = tag_vectors.height, int(tag_vectors.columns.max(initial=0)) + 1
    vectors = strongest(tag_vectors.where(tag_vectors.values > 0), _TAG_CORRESPONDENCES)
    lengths = np.sqrt(np.bincount(vectors.owners, vectors.values.astype(float) ** 2))
    vectors = Rows.of(vectors.lengths, vectors.columns, vectors.values / lengths[vectors.owners])
    # A correspondence of every tag would make the product quadratic.
    by_correspondence = strongest(vectors.transposed(width), _CORRESPONDENCE_TAGS).to_scipy(tags)
    by_tag = vectors.to_scipy(width)

    def compare(chunk: slice) -> Rows:
        cosines = Rows.from_scipy(by_tag[chunk] @ by_correspondence)
        return strongest(cosines.where(cosines.columns != cosines.owners + chunk.start), STRONGEST)

    return Rows.stack(in_threads(compare, chunks(tags, CHUNK_TAGS), threads))
