"""Ingested dumps, oldest first, to the four tables that a build reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tcm.database import Connection, attach, connect, literal_path, query
from tcm.errors import TcmError
from tcm.settings import Settings

_TABLES = ("users", "tags", "messages", "follows")


def merge_dumps(
    ingested: Sequence[Path], deleted: Sequence[Path], out: Path, settings: Settings
) -> dict[str, Any]:
    """Write the merged tables into `out`. `deleted` are further Parquet files of `user_id`."""
    if not ingested:
        raise TcmError("There is no dump to build from. Name one, or put one in the inbox.")
    out.mkdir(parents=True, exist_ok=True)
    with connect(settings, out) as connection:
        for table in _TABLES:
            dumps = ingested[-settings.message_dumps :] if table == "messages" else ingested
            _attach_all(connection, table, [dump / f"{table}.parquet" for dump in dumps])
        deletions = [*(dump / "deleted_users.parquet" for dump in ingested), *deleted]
        _attach_all(connection, "deleted_users", deletions)
        for table in _TABLES:
            connection.sql(query(f"merge/{table}")).write_parquet(str(out / f"{table}.parquet"))
            attach(connection, out, table)
        counts = connection.sql(query("merge/counts")).to_arrow_table()
    summary = {"dumps": len(ingested), **counts.to_pylist()[0]}
    _refuse_if_empty(summary)
    summary["notices"] = [
        f"{rows:,} rows of {table} are left out: their user_id is in no users table."
        for table, rows in summary["unknown_user_rows"].items()
        if rows
    ]
    return summary


def _attach_all(connection: Connection, table: str, files: Sequence[Path]) -> None:
    """The view `dumped_<table>`, in which `dump` is the place of a row's file among `files`."""
    paths = [literal_path(file) for file in files]
    rows = connection.read_parquet(paths, hive_partitioning=False)
    rows.project("*, file_index as dump").create_view(f"dumped_{table}")


def _refuse_if_empty(summary: dict[str, Any]) -> None:
    if not summary["tables"]["users"]:
        raise TcmError(
            "The dumps hold no users, or only deleted ones. "
            "One of them needs a users table, such as users.csv with a user_id column."
        )
    if summary["tables"]["tags"]:
        return
    if strays := summary["unknown_user_rows"]["tags"]:
        raise TcmError(
            f"No user has tags: none of the {strays:,} rows of tags has a user_id that is in a "
            "users table. See that both tables write ids in the same way."
        )
    raise TcmError(
        "There are no tags in any dump, so there is nothing to learn from. Add a tags file with "
        "the columns user_id and tag, or a tags column to users."
    )
