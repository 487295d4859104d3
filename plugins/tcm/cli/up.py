"""Start Airflow's web UI and scheduler, on loopback."""

import os
import signal
import socket
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from tcm.errors import TcmError
from tcm.settings import read_settings
from tcm.workspace import Workspace, lock

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_COMMANDS = (["api-server"], ["dag-processor"], ["scheduler", "--skip-serve-logs"])


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8080, help="(default: %(default)s)")


def main(arguments: Namespace) -> None:
    from tcm.runtime import server

    workspace = Workspace(arguments.workspace)
    server.check_schedules(read_settings(workspace.settings_file))
    os.umask(0o077)
    workspace.create()
    workspace.airflow.mkdir(exist_ok=True)
    try:
        turn = lock(workspace.airflow / "up.lock", wait=False)
    except BlockingIOError:
        raise TcmError(f"`tcm up` is running on {workspace.root} already.") from None
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, signal.default_int_handler)
    with turn, suppress(KeyboardInterrupt):
        _serve(workspace, arguments.port)


def _serve(workspace: Workspace, port: int) -> None:
    from tcm.runtime import server
    from tcm.runtime.environment import LOOPBACK
    from tcm.runtime.services import Service, stop

    print("Starting Airflow...", flush=True)
    environment = server.prepare(workspace, port)
    welcome = (
        f"Airflow is at {server.address(port)}\n"
        f"  user      {server.USER}\n"
        f"  password  {server.password(workspace)}\n"
        f"Put dumps in {workspace.inbox}, each with a _SUCCESS file. Ctrl-C stops Airflow."
    )
    services = []
    try:
        for command in _COMMANDS:
            services.append(Service(command, environment, workspace.logs / f"{command[0]}.log"))
        while True:
            time.sleep(0.5)
            for service in services:
                service.keep_alive()
            if welcome:
                with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
                    print(welcome, flush=True)
                    welcome = ""
    finally:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        stop(services)
