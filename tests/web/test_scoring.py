import asyncio
import json
import multiprocessing
import subprocess
import sys
from dataclasses import asdict

import psutil
import pytest

from tcm import NotFoundError, Query
from tcm.web.scoring import Scorer
from tests.airflow.harness import is_alive, until

pytestmark = pytest.mark.xdist_group("web")

_SERVER = """
import asyncio, multiprocessing, sys, tcm, tcm.web.scoring
scorer = tcm.web.scoring.Scorer()
asyncio.run(scorer.suggest(tcm.load(sys.argv[1]), tcm.Query(), 1))
print(multiprocessing.active_children()[0].pid, flush=True)
input()
"""


def test_each_request_gets_its_own_answer_whatever_befalls_its_batch(release):
    asked = [(Query(user=f"100000000{n}"), 3 + n % 2) for n in range(1, 7)]
    expected = [asdict(release.suggest(query.user, top=top)) for query, top in asked]
    scorer, others = Scorer(), set(multiprocessing.active_children())

    async def together(requests):
        answers = (scorer.suggest(release, *request) for request in requests)
        found = await asyncio.gather(*answers, return_exceptions=True)
        return [json.loads(each) if isinstance(each, bytes) else type(each) for each in found]

    async def scenario():
        assert await together(asked) == expected
        assert await together([*asked, (Query(user="nobody"), 3)]) == [*expected, NotFoundError]
        (worker,) = set(multiprocessing.active_children()) - others
        worker.kill()
        assert await together(asked) == expected
        assert set(multiprocessing.active_children()) - others - {worker}

    asyncio.run(scenario())


def test_the_worker_ends_with_a_server_that_is_killed(workspace):
    command = [sys.executable, "-c", _SERVER, workspace.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()
    until(lambda: not is_alive(worker))
