"""The environment of an Airflow that `tcm` starts itself."""

import os
from pathlib import Path

from tcm.resources import DAGS, PLUGINS
from tcm.workspace import WORKSPACE_VARIABLE, Workspace

FOREGROUND_VARIABLE = "TCM_FOREGROUND"
LOOPBACK = "127.0.0.1"


def airflow_environment(workspace: Workspace, home: Path) -> dict[str, str]:
    """Ours, less the configuration of any other Airflow, whose database we must not touch."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("AIRFLOW__", "AIRFLOW_CONFIG", "OTEL_"))
    }
    return inherited | {
        WORKSPACE_VARIABLE: str(workspace.root),
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(DAGS),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(PLUGINS),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": f"{__name__}.{hostname.__name__}",
        "AIRFLOW__LOGGING__COLORED_CONSOLE_LOG": "False",
        "GX_ANALYTICS_ENABLED": "false",
    }


def hostname() -> str:
    """Airflow's default asks a name server."""
    return LOOPBACK
