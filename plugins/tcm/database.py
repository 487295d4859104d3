"""A task's own in-memory DuckDB, and the queries under `sql/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tcm.resources import SQL
from tcm.settings import Settings

Connection = duckdb.DuckDBPyConnection


@contextmanager
def connect(settings: Settings, scratch: Path | None = None) -> Iterator[Connection]:
    """A connection that keeps to the settings' limits, spills under `scratch` and stays offline."""
    with TemporaryDirectory(prefix=".spill-", dir=scratch) as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "threads": settings.thread_count,
            "memory_limit": f"{settings.memory_gb}GB",
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=config) as connection:
            connection.execute("set enable_progress_bar = false")
            yield connection


@cache
def query(name: str) -> str:
    """The text of `sql/<name>.sql`. Values reach it as bound `$parameters`."""
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")


def literal_path(path: Path) -> str:
    """`path` as DuckDB's readers must get it: they take `*`, `?` and `[` as patterns."""
    return "".join(f"[{char}]" if char in "*?[" else char for char in str(path))


def attach(connection: Connection, folder: Path, *tables: str) -> None:
    """Make `<folder>/<table>.parquet` a view named after each table."""
    for table in tables:
        file = literal_path(folder / f"{table}.parquet")
        connection.read_parquet(file, hive_partitioning=False).create_view(table)
