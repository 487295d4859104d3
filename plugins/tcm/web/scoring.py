"""Suggest requests, scored in batches by a process of their own.

Most of a query's cost is Python's. In a thread it would fight the web server for the GIL, and a few
queries cost little more than one. The worker is this module, run as a program: it reads pickled
batches until its input ends, and writes a line of JSON for each query.
"""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from tcm.errors import TcmError
from tcm.records import Answer, Query
from tcm.release import Release

_Pipes = tuple[asyncio.StreamWriter, asyncio.StreamReader]

_ANSWER = TypeAdapter(Answer)
_LONGEST_LINE = 2**26


class Scorer:
    """Nobody waits for company: a batch is whatever came while the last one was being scored."""

    def __init__(self) -> None:
        self._gathering: dict[tuple[Path, int], tuple[list[Query], asyncio.Task]] = {}
        self._turn = asyncio.Lock()
        self._pipes: _Pipes | None = None

    async def suggest(self, release: Release, query: Query, top: int) -> bytes:
        """The `Answer`, as JSON."""
        key = release.folder, top
        if key not in self._gathering:
            self._gathering[key] = [], asyncio.create_task(self._score(*key))
        queries, lines = self._gathering[key]
        place = len(queries)
        queries.append(query)
        line = (await asyncio.shield(lines))[place]
        if line.endswith(b"}\n"):
            return line
        # The worker died, or refused the batch for a mistake that may be another request's.
        return await run_in_threadpool(lambda: _lines(release, [query], top)[0])

    async def _score(self, folder: Path, top: int) -> list[bytes]:
        async with self._turn:
            queries, _ = self._gathering.pop((folder, top))
            if self._pipes is None or self._pipes[0].is_closing():
                self._pipes = await _start_worker()
            batches, answers = self._pipes
            batches.write(pickle.dumps((folder, queries, top)))
            return [await answers.readline() for _ in queries]


async def _start_worker() -> _Pipes:
    worker = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, limit=_LONGEST_LINE
    )
    assert worker.stdin and worker.stdout
    return worker.stdin, worker.stdout


def _lines(release: Release, queries: list[Query], top: int) -> list[bytes]:
    return [_ANSWER.dump_json(answer) + b"\n" for answer in release.suggest_many(queries, top)]


def _work() -> None:
    batches, answers, opened = sys.stdin.buffer, sys.stdout.buffer, lru_cache(maxsize=1)(Release)
    sys.stdout = sys.stderr  # A stray print must not pass for an answer.
    while True:
        folder, queries, top = pickle.load(batches)
        try:
            lines = _lines(opened(folder), queries, top)
        except TcmError:
            lines = [b"\n"] * len(queries)
        answers.write(b"".join(lines))
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _work()
