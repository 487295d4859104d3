"""How the tasks that run side by side share a machine."""

import os

import psutil

from tcm.errors import TcmError
from tcm.settings import usable_cores

POOL = "tcm"
SLOTS_VARIABLE = "TCM_SLOTS"
_TASK_BYTES = 8 * 10**9


def slots() -> int:
    """The tasks that this machine runs at once: each needs a core and 8 GB."""
    if chosen := os.environ.get(SLOTS_VARIABLE):
        if not chosen.strip().isdecimal() or int(chosen) < 1:
            raise TcmError(f"{SLOTS_VARIABLE} must be a whole number from 1, not {chosen!r}.")
        return int(chosen)
    return max(1, min(usable_cores(), psutil.virtual_memory().total // _TASK_BYTES))


def cores_for(taken_slots: int) -> int:
    return max(1, usable_cores() * min(taken_slots, slots()) // slots())
