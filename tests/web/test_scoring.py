import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import psutil
import pytest

from tcm.web import scoring
from tests.airflow.harness import is_alive, until

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("web")]

ASKED = [{"user": f"100000000{n}", "top": 3 + n % 2} for n in range(1, 9)]


def together(api, bodies):
    with ThreadPoolExecutor(len(bodies)) as pool:
        return list(pool.map(lambda body: api.post("suggest", json=body).json(), bodies))


def workers():
    started = filter(is_alive, psutil.Process().children(recursive=True))
    return [process for process in started if scoring.__name__ in process.cmdline()]


def test_each_request_gets_its_own_answer_whatever_befalls_its_batch(api, release):
    expected = [asdict(release.suggest(**body)) for body in ASKED]
    assert together(api, ASKED) == expected
    refusal, *answers = together(api, [{"user": "nobody", "top": 3}, *ASKED])
    assert answers == expected
    assert "no user 'nobody'" in refusal["detail"]

    (worker,) = workers()
    worker.kill()
    assert together(api, ASKED) == expected
    assert until(lambda: together(api, ASKED) == expected and workers()) != [worker]


def test_the_worker_ends_when_its_server_does():
    subprocess.run([sys.executable, "-m", scoring.__name__], input=b"", check=True)
