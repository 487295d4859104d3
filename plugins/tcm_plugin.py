"""Adds the tag explorer and its REST API to Airflow's web UI."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from airflow.configuration import conf
from airflow.plugins_manager import AirflowPlugin

if TYPE_CHECKING:
    from starlette.types import Receive, Scope, Send

_PREFIX = "/tcm"
_ADDRESS = urlsplit(conf.get("api", "base_url", fallback="")).path.rstrip("/") + _PREFIX


async def explorer(scope: "Scope", receive: "Receive", send: "Send") -> None:
    """Every Airflow process imports this file, so the app is imported by its first request."""
    from tcm.web.app import served_app

    await served_app()(scope, receive, send)


class TcmPlugin(AirflowPlugin):
    name = "tcm"
    fastapi_apps = [{"name": "Tags", "app": explorer, "url_prefix": _PREFIX}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {
            "name": "Tags",
            "href": f"{_ADDRESS}/",
            "icon": f"{_ADDRESS}/static/icon.svg",
            "destination": "nav",
            "nav_top_level": True,
            "url_route": "tags",
        }
    ]
