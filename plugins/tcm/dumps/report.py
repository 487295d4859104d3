"""The account of an ingested dump: what was recognised, and what became of each row."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tcm.database import Connection, query
from tcm.dumps.formats import COLUMNS
from tcm.dumps.reading import Reading
from tcm.settings import Settings

_LISTED_FILES = 100
_NOTICED_FILES = 5


def report_of(
    connection: Connection, dump: Path, reading: Reading, rejected: Mapping[str, int]
) -> dict[str, Any]:
    """The report, from views of the staged and the finished tables."""
    counts = {row[0]: row[1:] for row in connection.sql(query("ingest/counts")).fetchall()}
    tables = {}
    for table in COLUMNS:
        sound, kept = counts[table]
        tables[table] = {
            "read": sound + rejected[table],
            "kept": kept,
            "repeated": sound - kept,
            "rejected": rejected[table],
        }
    rejections = [
        dict(zip(("table", "reason", "rows", "file", "line"), row, strict=True))
        for row in connection.sql(query("ingest/rejections")).fetchall()
    ]
    notices = [
        f"{dump.name}: {found['rows']:,} of the rows of {found['table']} rejected, the first at "
        f"{found['file']} line {found['line']}: {found['reason']}."
        for found in rejections
    ]
    if unknown := [entry["file"] for entry in reading.unrecognised]:
        more = f" and {len(unknown) - _NOTICED_FILES:,} more" if unknown[_NOTICED_FILES:] else ""
        names = ", ".join(unknown[:_NOTICED_FILES])
        notices.append(f"{dump.name}: not recognised, and not read: {names}{more}.")
    return {
        "dump": str(dump),
        "tables": tables,
        "rejections": rejections,
        "formats": [asdict(tally) for tally in reading.tallies.values()],
        "unrecognised": reading.unrecognised[:_LISTED_FILES],
        "unrecognised_files": len(unknown),
        "notices": notices,
    }


def excess_rejections(report: Mapping[str, Any], settings: Settings) -> list[str]:
    """A sentence for each table that has more rejected rows than the settings allow."""
    sentences = []
    for table, rows in report["tables"].items():
        if rows["rejected"] > settings.max_rejected_share * rows["read"]:
            worst = next(found for found in report["rejections"] if found["table"] == table)
            sentences.append(
                f"{rows['rejected']:,} of {rows['read']:,} rows of {table} are rejected, more than "
                f"max_rejected_share={settings.max_rejected_share} allows. The commonest reason, "
                f"first at {worst['file']} line {worst['line']}: {worst['reason']}."
            )
    return sentences
