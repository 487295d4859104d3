"""Measure tcm beside its peers. The last line printed is JSON, with the ratios."""

import json
import subprocess
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import tcm
from benchmarks import whole_run
from benchmarks.api import time_requests
from benchmarks.datasets import PAPER_USERS, REAL_DATA, THRESHOLDS, generated, split_of_dump
from benchmarks.measuring import show, timed
from benchmarks.readers import time_readers
from benchmarks.sweep import time_sweeps
from benchmarks.trees import time_trees
from tcm.corpus.corpus import Corpus
from tcm.corpus.split import Split, fold
from tcm.dumps.sample import tag_count_for
from tcm.evaluation.metrics import MOST_SUGGESTED

Ratios = dict[str, float]


def twentieth(scratch: Path) -> Ratios:
    from benchmarks.versus import speed

    users = PAPER_USERS // 20
    split = split_of_dump(generated(scratch, users), tag_count_for(users))
    ours, plain = time_sweeps(split)
    return {"sweep_vs_plain": plain / ours, **speed(split)}


def accuracy(scratch: Path) -> Ratios:
    from benchmarks.versus import compare_accuracy

    if not REAL_DATA.is_dir():
        print(f"\nAccuracy is left out: no real datasets in {REAL_DATA}. Set TCM_DATA.")
        return {}
    for name, threshold in THRESHOLDS.items():
        compare_accuracy(name, split_of_dump(REAL_DATA / name, threshold))
    whole_run.show_overhead(REAL_DATA / "citeulike", scratch / "small", THRESHOLDS["citeulike"])
    return {}


def full_size(scratch: Path) -> Ratios:
    workspace = scratch / "workspace"
    tenth, full = (
        whole_run.time_run(generated(scratch, users), workspace, tag_count_for(users))
        for users in (PAPER_USERS // 10, PAPER_USERS)
    )
    whole_run.show_growth(tenth, full)
    requests = time_requests(workspace)
    show("The REST API at full size, 8 clients", requests)
    show("Commands at full size, s", whole_run.time_commands(workspace))
    # Last, since the plain sampler's 9 GB table can push the release out of the page cache.
    release = tcm.load(workspace)
    ours, plain = time_sweeps(Split(Corpus.of_release(release.folder), release.settings))
    return {
        "sweep_vs_plain": plain / ours,
        "run_in_plain_sweeps": full.seconds / plain,
        "request_vs_empty": requests["ratio"],
    }


def parts(scratch: Path) -> Ratios:
    from tcm.pipeline.comparison import METHODS

    with TemporaryDirectory(dir=scratch) as folder:
        show("Reading 60,000 posts, s", time_readers(Path(folder), 60_000))
    show("Trees of 50,000 tags, s", time_trees(50_000))
    users = PAPER_USERS // 20
    split, tested = fold(split_of_dump(generated(scratch, users), tag_count_for(users)), 0)
    rows: list[tuple] = [("", "training", "suggesting")]
    for name, method in METHODS.items():
        rank = partial(method.fit(split).rank, split.profiles(tested), MOST_SUGGESTED)
        rank()  # Compiling is not timed.
        rows.append((name, timed(partial(method.fit, split))[1], timed(rank)[1]))
    show("Each method on one fold at a twentieth of the size, s", rows)
    return {}


SECTIONS: dict[str, Callable[[Path], Ratios]] = {
    section.__name__: section for section in (twentieth, accuracy, parts, full_size)
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="a section; may repeat")
    parser.add_argument(
        "--quick", action="append_const", const="twentieth", dest="only", help="--only twentieth"
    )
    parser.add_argument("--scratch", type=Path, help="keep generated data here (about 15 GB)")
    arguments = parser.parse_args()
    if not (find_spec("omikuji") and find_spec("napkinxc")):
        subprocess.run(["make", "-C", Path(__file__).parents[1], "peers"], check=True)
    ratios: Ratios = {}
    with TemporaryDirectory() as temporary:
        for name in arguments.only or SECTIONS:
            ratios |= SECTIONS[name](arguments.scratch or Path(temporary))
    print(json.dumps({name: round(ratio, 2) for name, ratio in ratios.items()}))


if __name__ == "__main__":
    main()
