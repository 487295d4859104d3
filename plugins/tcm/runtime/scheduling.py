"""When the DAGs run, how often a task is tried, and who hears of a failure."""

import os
from datetime import timedelta
from functools import partial
from typing import Any

from airflow.sdk import CronTriggerTimetable

from tcm.errors import TcmError
from tcm.runtime.environment import FOREGROUND_VARIABLE
from tcm.runtime.notify import email_failure
from tcm.settings import Settings, read_settings
from tcm.workspace import Workspace


def workspace_settings() -> Settings:
    """A faulty `settings.toml` must not make the DAGs vanish: their first task reports it."""
    try:
        return read_settings(Workspace().settings_file)
    except TcmError:
        return Settings()


def timetable(cron: str, *, at_once: bool) -> CronTriggerTimetable | None:
    """With `at_once`, a new workspace does not wait for the first tick."""
    return CronTriggerTimetable(cron, timezone="UTC", run_immediately=at_once) if cron else None


def dag_options() -> dict[str, Any]:
    """What all the DAGs have in common."""
    attended = FOREGROUND_VARIABLE in os.environ
    recipients = () if attended else workspace_settings().notify_email
    return {
        "tags": ["tcm"],
        "catchup": False,
        "max_active_runs": 1,
        "default_args": {
            "owner": "tcm",
            "retries": 0 if attended else 2,
            "execution_timeout": timedelta(hours=24),
            "on_failure_callback": [partial(email_failure, recipients)] if recipients else [],
        },
    }
