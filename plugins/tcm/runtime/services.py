"""Keeping Airflow's long-lived processes running, and leaving none behind."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from tcm.errors import TcmError

_GRACE_SECONDS = 5
_QUICK_DEATH_SECONDS = 60
_MOST_QUICK_DEATHS = 3
_LOG_BYTES = 50 * 10**6


class Service:
    """One `airflow` command, in a session of its own so that all it starts can be found."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        self.command, self.environment, self.log = command, environment, log
        self.quick_deaths = 0
        self._start()

    def keep_alive(self) -> None:
        if self.log.exists() and self.log.stat().st_size > _LOG_BYTES:
            os.truncate(self.log, 0)
        if self.process.poll() is None:
            return
        quick = time.monotonic() - self.started < _QUICK_DEATH_SECONDS
        self.quick_deaths = self.quick_deaths + 1 if quick else 0
        if self.quick_deaths == _MOST_QUICK_DEATHS:
            raise TcmError(f"Airflow's {self.command[0]} keeps stopping. Its log is {self.log}.")
        print(f"Airflow's {self.command[0]} stopped; starting it again.", file=sys.stderr)
        stop([self])
        self._start()

    def processes(self) -> list[psutil.Process]:
        """The command's own, and its descendants, orphans included."""
        found = []
        for process in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                if os.getsid(process.pid) == self.process.pid:
                    found.append(process)
        return found

    def _start(self) -> None:
        self.started = time.monotonic()
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "airflow", *self.command],
                env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                start_new_session=True,
            )  # fmt: skip


def stop(services: Sequence[Service]) -> None:
    """Ask, then insist. A task that is cut short loses nothing: it is tried again."""
    for service in services:
        service.process.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for service in services:
        with suppress(subprocess.TimeoutExpired):
            service.process.wait(max(0, deadline - time.monotonic()))
    for service in services:
        for process in service.processes():
            with suppress(psutil.Error):
                process.kill()
        service.process.wait()
