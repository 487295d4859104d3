"""Running DAGs while the user waits: progress on the terminal, Airflow's log in a file."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from rich.cells import set_cell_size
from rich.console import Console
from rich.text import Text

from tcm.errors import TcmError
from tcm.runtime.capacity import SLOTS_VARIABLE
from tcm.runtime.environment import FOREGROUND_VARIABLE, airflow_environment
from tcm.workspace import Workspace

_NEXT_TO_NO_BYTES = 10**7


@dataclass(frozen=True)
class Outcome:
    folder: Path | None  # the run's, if it got as far as a plan
    error: str | None

    def finished(self) -> Path:
        if self.error or not self.folder:
            raise TcmError(self.error)
        return self.folder


@dataclass(frozen=True)
class Foreground:
    requests: IO[str]
    events: IO[str]
    log_file: Path

    def run(self, dag: str, conf: dict[str, Any], *, keep_going: bool = False) -> Outcome:
        """Unless asked to `keep_going`, a failed task ends the run, and this Airflow's use."""
        print(json.dumps({"dag": dag, "conf": conf}), file=self.requests, flush=True)
        console = Console(stderr=True, highlight=False)
        folder, stage, refusal, crash = None, dag, None, None
        with console.status(dag) as status:
            for line in self.events:
                match json.loads(line):
                    case {"planned": path}:
                        folder = Path(path)
                    case {"began": stage}:
                        status.update(stage)
                    case {"progress": message}:
                        status.update(Text(set_cell_size(f"{stage}: {message}", console.width - 3)))
                    case {"ended": name, "seconds": seconds, "reused": reused}:
                        took = "reused" if reused else f"{seconds:.1f} s"
                        console.print(f"  {name:<26}{took:>9}")
                    case {"refused": refusal}:
                        pass
                    case {"crashed": cause}:
                        crash = crash or self._explain(stage, cause)
                    case {"succeeded": True}:
                        return Outcome(folder, None)
                    case {"succeeded": False}:
                        return Outcome(
                            folder, crash or refusal or self._explain(dag, "See the log.")
                        )
                if (crash or refusal) and not (keep_going and folder):
                    return Outcome(folder, crash or refusal)
        raise TcmError(crash or self._explain(stage, "It was killed, perhaps for lack of memory."))

    def _explain(self, stage: str, cause: str) -> str:
        # Libraries each have their own way to say this, or die of it.
        if shutil.disk_usage(self.log_file).free < _NEXT_TO_NO_BYTES:
            cause = "The workspace's disk is full."
        return (
            f"{stage} failed. {cause}\nFinished stages are reused if you run the command again. "
            f"The log is {self.log_file}."
        )


@contextmanager
def foreground(workspace: Workspace) -> Iterator[Foreground]:
    """An Airflow with a database of its own, so that no scheduler takes over its runs."""
    workspace.create()
    os.umask(0o077)
    log_file = workspace.logs / f"tcm-{datetime.now():%Y%m%dT%H%M%S}-{os.getpid()}.log"
    reading, writing = os.pipe()
    with TemporaryDirectory(prefix="tcm-") as home, log_file.open("w") as log:
        environment = airflow_environment(workspace, Path(home)) | {
            FOREGROUND_VARIABLE: "1",
            SLOTS_VARIABLE: "1",  # One stage at a time, on all the cores.
            "AIRFLOW__CORE__PLUGINS_FOLDER": home,  # The pages are not needed.
        }
        driver = subprocess.Popen(
            [sys.executable, "-P", "-m", "tcm.runtime.driver", str(writing)],
            env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True,
            pass_fds=[writing], start_new_session=True,
        )  # fmt: skip
        os.close(writing)
        assert driver.stdin
        with driver, os.fdopen(reading) as events:
            try:
                yield Foreground(driver.stdin, events, log_file)
            finally:
                driver.kill()
