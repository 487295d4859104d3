"""Faults, brought about from outside at a known point of a real task."""

import email
import email.policy
import os
import resource
import socketserver
import threading
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

from tcm.workspace import PARTIAL, Workspace, lock
from tests.airflow.harness import until


def planned_run(workspace, kind):
    return until(lambda: next((workspace / "runs").glob(f"{kind}-*"), None), pause=0.01)


def waiting_task(turn, parent):
    """The descendant of `parent` that waits for the stage's lock `turn`, which we hold."""

    def find():
        for process in parent.children(recursive=True):
            with suppress(psutil.Error):
                if any(file.path == turn.name for file in process.open_files()):
                    return process
        return None

    until(lambda: _has_waiter(turn), pause=0.2)
    return until(find)


def kill_mid_write(output, turn, parent, kill=psutil.Process.kill):
    """Let the task that makes `output` begin to write, then kill it."""
    with turn:
        task = waiting_task(turn, parent)
        # Publishing is over in a moment, unless it has to wait for the workspace.
        workspace = Workspace(output.parents[2])
        with workspace.locked() if output.name == "publish" else nullcontext():
            turn.close()
            until(lambda: any(output.parent.glob(f"{PARTIAL}{output.name}.*")), pause=0.001)
            kill(task)
    assert not output.exists()


def refuse_writes(output, turn, parent):
    """Have the kernel refuse the task's writes past a kilobyte, as a full disk would."""
    with turn:
        waiting_task(turn, parent).rlimit(resource.RLIMIT_FSIZE, (1024, 1024))


def hold(output):
    return lock(output.with_suffix(".lock"))


def _has_waiter(turn):
    inode = f":{os.fstat(turn.fileno()).st_ino} "
    locks = Path("/proc/locks").read_text().splitlines()
    return any("->" in line and inode in line for line in locks)


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        while (line := self.rfile.readline().upper()) and not line.startswith(b"QUIT"):
            if line.startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mail.append(email.message_from_bytes(text, policy=email.policy.default))
            self.wfile.write(b"250 ok\r\n")
        self.wfile.write(b"221 bye\r\n")


@contextmanager
def mail_server():
    """An SMTP server on loopback, whose `mail` lists what it was sent."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Smtp) as server:
        server.mail = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
