"""Each tag's characteristic correspondences: the published table, and the tree's vectors."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm import storage
from tcm.corpus.sources import BY_NAME
from tcm.corpus.split import Split
from tcm.model import analysis
from tcm.model.base import Model
from tcm.model.suggestions import spellings
from tcm.rows import Rows

_PUBLISHED_CORRESPONDENCES = 50
_VECTOR_CORRESPONDENCES = 200


def write_correspondences(split: Split, model: Model, beta: float, out: Path) -> None:
    corpus, sources = split.corpus, list(model.tables)
    found = analysis.characteristic_correspondences(
        model.tables, split.tag_counts, beta, _VECTOR_CORRESPONDENCES
    )
    shown = analysis.Characteristic(*(c[found.ranks <= _PUBLISHED_CORRESPONDENCES] for c in found))
    spelled = [
        spellings(corpus, sources[source]).at(model.scope.lexicons[sources[source]].items[place])
        for source, place in zip(shown.sources, shown.correspondences, strict=True)
    ]
    table = {
        "tag": corpus.tag_names.to_arrow().take(split.tags[shown.tags]).cast(pa.string()),
        "rank": shown.ranks.astype(np.int32),
        "source": pa.array([sources[source] for source in shown.sources], pa.string()),
        "correspondence": pa.array(spelled, pa.string()),
        "score": shown.scores,
    }
    pq.write_table(pa.table(table), out / "release" / "correspondences.parquet")

    # The tree has co-occurrence already, so its second measure leaves users' own tags out.
    sizes = [model.scope.lexicons[name].size for name in sources]
    columns = np.cumsum([0, *sizes])[found.sources] + found.correspondences
    vectors = Rows.of(np.bincount(found.tags, minlength=len(split.tags)), columns, found.scores)
    is_context = np.array([BY_NAME[name].part != "tags" for name in sources], np.bool_)
    storage.save(out / "tag_vectors", vectors.where(is_context[found.sources]))
