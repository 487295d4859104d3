"""The process that runs DAGs with no server, for `tcm run` and `tcm compare`.

It is started as `python -m tcm.runtime.driver EVENTS_FD`. Each line of its standard input asks for
one DAG run, and it answers with events, as JSON lines. Airflow's own log goes to standard output.
"""

import gc
import json
import logging
import os
import queue
import sys
import threading
from typing import Any, TextIO


class EventWriter(logging.Handler):
    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.stream = stream

    def emit(self, record: logging.LogRecord) -> None:
        self.send(getattr(record, "event", None) or {"progress": record.getMessage()})

    def send(self, event: dict[str, Any]) -> None:
        print(json.dumps(event), file=self.stream, flush=True)


def serve(events: EventWriter, requests: "queue.Queue[dict[str, Any]]") -> None:
    gc.disable()  # Start-up makes a million lasting objects, and next to no rubbish.
    from airflow.dag_processing.dagbag import DagBag
    from airflow.sdk.execution_time.supervisor import in_process_api_server
    from airflow.utils.db import initdb

    initdb()
    bag: Any = DagBag()
    in_process_api_server().transport  # noqa: B018
    gc.freeze()
    gc.enable()
    logging.getLogger("tcm").addHandler(events)
    for problem in bag.import_errors.values():
        events.send({"crashed": problem.strip().splitlines()[-1]})
    while True:
        request = requests.get()
        run = bag.dags[request["dag"]].test(logical_date=None, run_conf=request["conf"])
        events.send({"succeeded": run.state == "success"})


def listen(requests: "queue.Queue[dict[str, Any]]") -> None:
    """Input ends when the command does, however it does, and then so does this process."""
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    waiting: "queue.Queue[dict[str, Any]]" = queue.Queue()
    threading.Thread(target=listen, args=[waiting], daemon=True).start()
    serve(EventWriter(os.fdopen(int(sys.argv[1]), "w")), waiting)
