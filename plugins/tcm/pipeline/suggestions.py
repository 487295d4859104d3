"""The stages that suggest tags for everyone."""

import logging
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm.corpus.corpus import Corpus
from tcm.corpus.texts import Texts
from tcm.database import connect, literal_path
from tcm.model import suggestions
from tcm.model.store import open_model
from tcm.model.suggestions import SOURCE_NAMES, Suggestions, blocked_places, spellings
from tcm.parallel import chunks
from tcm.pipeline.corpus import load_corpus
from tcm.pipeline.model import SUGGESTER
from tcm.pipeline.run import Run, Summary

log = logging.getLogger(__name__)

_FILE = "suggestions.parquet"
_GROUP_SUGGESTIONS = 200_000
_EXAMPLES = 3
_EVIDENCE = pa.struct(
    {"source": pa.string(), "correspondence": pa.string(), "contribution": pa.float32()}
)
_SCHEMA = pa.schema(
    {
        "user_id": pa.string(),
        "rank": pa.int32(),
        "tag": pa.string(),
        "score": pa.float32(),
        "evidence": pa.list_(_EVIDENCE),
    }
)


def plan_shards(run: Run, out: Path) -> Summary:
    """Divide all the crawl's users among the suggesting tasks."""
    return {"shards": len(_shards(run, load_corpus(run)))}


def suggest(run: Run, out: Path, index: int) -> Summary:
    """Suggest tags, with their evidence, for each user of one shard who has usable context."""
    settings, corpus = run.settings, load_corpus(run)
    model = open_model(run.output("train") / SUGGESTER, corpus, settings)
    blocked = blocked_places(model, corpus, settings.blocked_tags)
    shard, served = _shards(run, corpus)[index], 0
    users = np.arange(shard.start, shard.stop)
    with pq.ParquetWriter(out / _FILE, _SCHEMA) as writer:
        for group in chunks(len(users), _GROUP_SUGGESTIONS // settings.top):
            profiles = corpus.profiles.take(users[group])
            found = suggestions.suggest(model, profiles, settings.top, blocked)
            writer.write_table(_table(corpus, users[group], found))
            served += int((found.ranks == 1).sum())
            log.info("Scored %s of %s users", f"{group.stop:,}", f"{len(users):,}")
    return {"users": served}


def collect_suggestions(run: Run, out: Path) -> Summary:
    """Join the shards into `suggestions.parquet`, sorted by user and rank."""
    shards = range(run.summary("plan_shards")["shards"])
    files = [literal_path(run.output("suggest", index) / _FILE) for index in shards]
    target = out / "release" / _FILE
    target.parent.mkdir()
    with connect(run.settings, out) as connection:
        connection.read_parquet(files, hive_partitioning=False).write_parquet(str(target))
    corpus = load_corpus(run)
    served = sum(run.summary("suggest", index)["users"] for index in shards)
    return {
        "users": served,
        "without_context": corpus.user_ids.size - served,
        "examples": _examples(corpus, target),
    }


def _shards(run: Run, corpus: Corpus) -> list[slice]:
    return chunks(corpus.user_ids.size, run.settings.shard_users)


def _table(corpus: Corpus, users: np.ndarray, found: Suggestions) -> pa.Table:
    by_source = np.argsort(found.sources, kind="stable")
    spelled = [
        _taken(spellings(corpus, name), found.items[found.sources == source])
        for source, name in enumerate(SOURCE_NAMES)
    ]
    places = np.empty_like(by_source)
    places[by_source] = np.arange(len(places))
    evidence = [
        pa.array(SOURCE_NAMES).take(found.sources),
        pa.concat_arrays(spelled).take(places),
        found.contributions,
    ]
    columns = [
        _taken(corpus.user_ids, users[found.users]),
        found.ranks,
        _taken(corpus.tag_names, found.tags),
        found.scores,
        pa.ListArray.from_arrays(
            found.evidence_starts, pa.StructArray.from_arrays(evidence, type=_EVIDENCE)
        ),
    ]
    return pa.table(columns, schema=_SCHEMA)


def _taken(texts: Texts, indices: np.ndarray) -> pa.Array:
    return texts.to_arrow().take(indices).cast(pa.string())


def _examples(corpus: Corpus, file: Path) -> list[Summary]:
    """A few users near the file's start, untagged ones if there are any."""
    first = next(pq.ParquetFile(file).iter_batches(_GROUP_SUGGESTIONS // 20), None)
    by_user: dict[str, list[Summary]] = {}
    for row in first.to_pylist() if first else []:
        by_user.setdefault(row.pop("user_id"), []).append(row)
    is_tagged = corpus.profiles.tags.lengths[corpus.user_ids.find(by_user)] > 0
    ids = list(by_user)
    chosen = [ids[index] for index in np.argsort(is_tagged, kind="stable")[:_EXAMPLES]]
    return [{"user_id": user, "suggestions": by_user[user]} for user in chosen]
