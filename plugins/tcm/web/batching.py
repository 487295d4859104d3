"""Answering together the suggest requests that arrive together.

Most of one query's cost is Python's, and is the same for a few. Threads that each took one query
would also spend longer passing the GIL around than scoring.
"""

import asyncio

from starlette.concurrency import run_in_threadpool

from tcm.errors import TcmError
from tcm.records import Answer, Query
from tcm.release import Release


class Batcher:
    """Nobody waits for company: a batch is whatever came while the last one was being scored."""

    def __init__(self) -> None:
        self._gathering: dict[tuple[Release, int], tuple[list[Query], asyncio.Task]] = {}
        self._turn = asyncio.Lock()

    async def suggest(self, release: Release, query: Query, top: int) -> Answer:
        if (release, top) not in self._gathering:
            self._gathering[release, top] = [], asyncio.create_task(self._score(release, top))
        queries, answers = self._gathering[release, top]
        place = len(queries)
        queries.append(query)
        try:
            return (await asyncio.shield(answers))[place]
        except TcmError:  # The mistake may be another request's.
            return (await run_in_threadpool(release.suggest_many, [query], top))[0]

    async def _score(self, release: Release, top: int) -> list[Answer]:
        async with self._turn:
            queries, _ = self._gathering.pop((release, top))
            return await run_in_threadpool(release.suggest_many, queries, top)
