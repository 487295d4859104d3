"""Omikuji and napkinXC on the same users and sources as ours. Only their own work is timed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import omikuji
from napkinxc.models import PLT
from scipy.sparse import csr_array, csr_matrix, hstack

from benchmarks.measuring import timed
from tcm.corpus.corpus import Profiles
from tcm.corpus.sources import BY_NAME
from tcm.corpus.split import Split
from tcm.evaluation.metrics import MOST_SUGGESTED
from tcm.model.scope import Scope
from tcm.parallel import chunks, in_threads

_BEAM = 10


class Features(NamedTuple):
    """How weights are handed to a peer. Each source has unit length before its scale."""

    neighbor_scale: float = 0.5
    power: float = 1.0


class Problem(NamedTuple):
    training: csr_array
    labels: csr_array
    tested: csr_array
    threads: int

    @classmethod
    def of(cls, split: Split, tested: Profiles, features: Features) -> "Problem":
        # A user's own tags are the answers. Where every follow is mutual, followers add nothing.
        follows, followers = split.everyone.follows, split.everyone.followers
        unused = {"tags", "followers"} if all(map(np.array_equal, follows, followers)) else {"tags"}
        scope = Scope.of(split, [source for source in split.sources if source.part not in unused])

        def matrix(profiles: Profiles) -> csr_array:
            blocks = []
            for name, rows in scope.weigh(profiles, split.everyone).items():
                values = rows.values**features.power
                values /= np.sqrt(np.bincount(rows.owners, values**2))[rows.owners]
                values *= features.neighbor_scale if BY_NAME[name].via else 1
                blocks.append(rows._replace(values=values).to_scipy(scope.lexicons[name].size))
            return hstack(blocks, format="csr").sorted_indices()

        labels, threads = split.labels.to_scipy(len(split.tags)), split.settings.thread_count
        return cls(matrix(split.profiles(split.users)), labels, matrix(tested), threads)


class Trial(NamedTuple):
    ranked: np.ndarray
    training_seconds: float
    suggesting_seconds: float


def parabel(problem: Problem) -> Trial:
    return _omikuji(problem)


def bonsai(problem: Problem) -> Trial:
    return _omikuji(problem, cluster_balanced=False, cluster_k=100, max_depth=3)


def napkinxc(problem: Problem) -> Trial:
    with TemporaryDirectory() as folder:
        model = PLT(folder, threads=problem.threads, seed=1)
        training, tested = csr_matrix(problem.training), csr_matrix(problem.tested)
        labels = [
            row.tolist() for row in np.split(problem.labels.indices, problem.labels.indptr[1:-1])
        ]
        _, training_seconds = timed(lambda: model.fit(training, labels))
        model.load()
        found, suggesting_seconds = timed(lambda: model.predict(tested, top_k=MOST_SUGGESTED))
    ranked = np.array([[*tags, *[-1] * (MOST_SUGGESTED - len(tags))] for tags in found])
    return Trial(ranked, training_seconds, suggesting_seconds)


PEERS: dict[str, Callable[[Problem], Trial]] = {
    "Omikuji Parabel": parabel,
    "Omikuji Bonsai": bonsai,
    "napkinXC": napkinxc,
}


def _omikuji(problem: Problem, **changes: int) -> Trial:
    options = omikuji.Model.default_hyper_param()
    for name, value in changes.items():
        setattr(options, name, value)
    with TemporaryDirectory() as folder, _silenced():
        file = Path(folder, "training.txt")
        _write_examples(file, problem)
        model, training_seconds = timed(
            lambda: omikuji.Model.train_on_data(str(file), options, problem.threads)
        )
        model.densify_weights()
    model.init_prediction_thread_pool(problem.threads)
    ranked, suggesting_seconds = timed(lambda: _omikuji_ranking(model, problem))
    return Trial(ranked, training_seconds, suggesting_seconds)


def _omikuji_ranking(model: omikuji.Model, problem: Problem) -> np.ndarray:
    """Through its C interface, since its Python wrapper would spend the time on lists."""
    tested, view = problem.tested, omikuji.ffi.from_buffer
    columns, values = tested.indices.astype(np.uint32), tested.data.astype(np.float32)
    ranked = np.full((tested.shape[0], MOST_SUGGESTED), -1, np.int32)
    pool = model._thread_pool.ptr

    def predict(users: slice) -> None:
        scores = omikuji.ffi.new("float[]", MOST_SUGGESTED)
        for user in range(users.start, users.stop):
            row = slice(tested.indptr[user], tested.indptr[user + 1])
            given = view("uint32_t[]", columns[row]), view("float[]", values[row])
            wanted = MOST_SUGGESTED, view("uint32_t[]", ranked[user]), scores
            omikuji.lib.omikuji_predict(
                model._model_ptr, _BEAM, len(given[0]), *given, *wanted, pool
            )

    in_threads(predict, chunks(len(ranked), 64), problem.threads)
    return ranked


def _write_examples(file: Path, problem: Problem) -> None:
    training, labels = problem.training, problem.labels
    with file.open("w", encoding="ascii") as stream:
        print(*training.shape, labels.shape[1], file=stream)
        for user in range(training.shape[0]):
            tags = labels.indices[labels.indptr[user] : labels.indptr[user + 1]].tolist()
            row = slice(training.indptr[user], training.indptr[user + 1])
            pairs = map(
                "{}:{:.5f}".format, training.indices[row].tolist(), training.data[row].tolist()
            )
            print(",".join(map(str, tags)), *pairs, file=stream)


@contextmanager
def _silenced() -> Iterator[None]:
    """Omikuji's log and progress bars go straight to the process's descriptors."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in saved:
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
