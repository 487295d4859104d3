"""Reading an ingest report."""

from collections.abc import Mapping
from typing import Any

from tcm.settings import Settings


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
