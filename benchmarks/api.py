"""A suggest request against an empty one, on Airflow's real API server."""

import json
import socket
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from tcm.corpus.corpus import Corpus
from tcm.runtime import server
from tcm.runtime.environment import LOOPBACK
from tcm.runtime.services import Service, stop
from tcm.workspace import WORKSPACE_VARIABLE, Workspace, write_json

_ROUNDS = 4  # The two kinds take turns, so that a change in the machine's load meets both.
_REQUESTS = 25  # of each kind, from each client, in each round
_POSTS = 10
_POST_WORDS = 15
_FOLLOWS = 200


def time_requests(workspace: Path, clients: int = 8) -> dict[str, float]:
    """Median latencies of `POST suggest` and `GET ping`, with all the clients sending at once."""
    bodies = iter(_profiles(workspace, (_ROUNDS + 1) * clients * _REQUESTS))
    seconds: dict[str, list[float]] = {"suggest": [], "empty": []}
    with (
        api_server(workspace, {"bench": "viewer"}) as (port, password),
        ThreadPoolExecutor(clients) as pool,
    ):
        with closing(HTTPConnection(LOOPBACK, port)) as connection:
            login = json.dumps({"username": "bench", "password": password}).encode()
            token = json.loads(_send(connection, "/auth/token", login))["access_token"]

        def client(requests: list[bytes | None]) -> list[float]:
            times = [time.perf_counter()]
            with closing(HTTPConnection(LOOPBACK, port)) as connection:
                for body in requests:
                    _send(connection, f"/tcm/api/{'suggest' if body else 'ping'}", body, token)
                    times.append(time.perf_counter())
            return np.diff(times).tolist()

        for is_timed in [False] + [True] * _ROUNDS:
            for kind, found in seconds.items():
                work = [
                    [next(bodies) if kind == "suggest" else None for _ in range(_REQUESTS)]
                    for _ in range(clients)
                ]
                for latencies in pool.map(client, work):
                    found += latencies if is_timed else []
    suggest, empty = (1000 * median(found) for found in seconds.values())
    return {"suggest_ms": suggest, "empty_ms": empty, "ratio": suggest / empty}


@contextmanager
def api_server(workspace: Path, roles: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """The web server of `tcm up`, with no scheduler. Gives its port, and its users' password."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        port = listener.getsockname()[1]
    with TemporaryDirectory(prefix="tcm-api-") as scratch:
        home = Workspace(scratch)
        home.airflow.mkdir()
        password = server.password(home)
        write_json(home.passwords, dict.fromkeys(roles, password))
        environment = server.prepare(home, port) | {
            WORKSPACE_VARIABLE: str(workspace.resolve()),
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": ",".join(map(":".join, roles.items())),
        }
        service = Service(["api-server"], environment, home.root / "api-server.log")
        try:
            while not _is_listening(port):
                if service.process.poll() is not None:
                    raise RuntimeError(f"The API server stopped:\n{service.log.read_text()}")
                time.sleep(0.1)
            yield port, password
        finally:
            stop([service])


def _is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False


def _send(connection: HTTPConnection, path: str, body: bytes | None, token: str = "") -> bytes:
    """By the standard library: a slower client would hide the difference between the kinds."""
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    content = response.read()
    if response.status >= 300:
        raise RuntimeError(f"{path} answered {response.status}: {content!r}")
    return content


def _profiles(workspace: Path, count: int) -> list[bytes]:
    """New users made of crawled ones: a description, some posts and the follows of each."""
    corpus = Corpus.of_release(Workspace(workspace).current)
    profiles, random, bodies = corpus.profiles, np.random.default_rng(0), []
    for user in random.choice(corpus.eligible, count):
        words = corpus.words.take(random.permutation(profiles.messages.row(user)[0]))
        starts = range(0, len(words), _POST_WORDS)[:_POSTS]
        body = {
            "description": " ".join(corpus.words.take(profiles.description.row(user)[0])),
            "messages": [" ".join(words[start : start + _POST_WORDS]) for start in starts],
            "follows": corpus.user_ids.take(profiles.follows.row(user)[0][:_FOLLOWS]),
        }
        bodies.append(json.dumps(body).encode())
    return bodies
