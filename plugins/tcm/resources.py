"""Where the top-level folders are: inside the package in a wheel, above it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1]

DAGS = _ROOT / "dags"
PLUGINS = _ROOT / "plugins"
SQL = _ROOT / "sql"
