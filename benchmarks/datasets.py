"""The data that benchmarks run on."""

import os
from pathlib import Path

from tcm.corpus.build import corpus_from_dump
from tcm.corpus.split import Split
from tcm.dumps.sample import write_sample
from tcm.settings import Settings

PAPER_USERS = 2_000_000
REAL_DATA = Path(os.environ.get("TCM_DATA", Path(__file__).parents[2] / "shared" / "data"))
THRESHOLDS = {"citeulike": 20, "lastfm-users": 10, "delicious": 50}


def generated(scratch: Path, users: int) -> Path:
    dump = scratch / f"dump-{users}"
    if not (dump / "_SUCCESS").exists():
        write_sample(dump, users, 0)
    return dump


def split_of_dump(dump: Path, tag_count_over: int) -> Split:
    settings = Settings(tag_count_over=tag_count_over)
    return Split(corpus_from_dump(dump, settings), settings)
