"""Suggest requests, scored in batches by a process of their own.

Most of a query's cost is Python's. In a thread it would fight the web server for the GIL, and a few
queries cost little more than one.
"""

import asyncio
import multiprocessing
import os
import threading
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from tcm.errors import TcmError
from tcm.records import Answer, Query
from tcm.release import Release

_ANSWER = TypeAdapter(Answer)


class Scorer:
    """Nobody waits for company: a batch is whatever came while the last one was being scored."""

    def __init__(self) -> None:
        self._gathering: dict[tuple[Path, int], tuple[list[Query], asyncio.Task]] = {}
        self._turn = asyncio.Lock()
        self._worker = _new_worker()

    async def suggest(self, release: Release, query: Query, top: int) -> bytes:
        """The `Answer`, as JSON."""
        key = release.folder, top
        if key not in self._gathering:
            self._gathering[key] = [], asyncio.create_task(self._score(*key))
        queries, answers = self._gathering[key]
        place = len(queries)
        queries.append(query)
        try:
            return (await asyncio.shield(answers))[place]
        except (TcmError, BrokenProcessPool):  # The fault may not be this request's.
            return (await run_in_threadpool(_answers, release, [query], top))[0]

    async def _score(self, folder: Path, top: int) -> list[bytes]:
        async with self._turn:
            queries, _ = self._gathering.pop((folder, top))
            try:
                return await asyncio.wrap_future(self._worker.submit(_work, folder, queries, top))
            except BrokenProcessPool:
                self._worker = _new_worker()
                raise


def _answers(release: Release, queries: list[Query], top: int) -> list[bytes]:
    return [_ANSWER.dump_json(answer) for answer in release.suggest_many(queries, top)]


def _new_worker() -> ProcessPoolExecutor:
    """It starts with its first batch. Forking a server that has threads is not safe."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_server)


def _end_with_server() -> None:
    def watch() -> None:
        if server := multiprocessing.parent_process():
            server.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


_opened = lru_cache(maxsize=1)(Release)


def _work(folder: Path, queries: list[Query], top: int) -> list[bytes]:
    return _answers(_opened(folder), queries, top)
