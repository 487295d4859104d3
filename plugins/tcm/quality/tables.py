"""Checks of the data on its way in: a dump, the merged tables, and what the filter kept."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from tcm.database import Connection, query
from tcm.dumps.report import excess_rejections
from tcm.quality.checks import Check, equal, none_found, within
from tcm.settings import PROFILE_PARTS, Settings


def dump_checks(report: dict[str, Any], settings: Settings) -> list[Check]:
    tables = pd.DataFrame([{"table": name, **rows} for name, rows in report["tables"].items()])
    most = settings.max_rejected_share
    return [
        equal(
            "Each row read is kept, repeated or rejected",
            tables.assign(accounted=tables.kept + tables.repeated + tables.rejected),
            "read",
            "accounted",
        ),
        within(
            f"No table has over {most * 100:g}% of its rows rejected",
            tables.assign(share=tables.rejected / tables.read.clip(lower=1)),
            "share",
            high=most,
            remedy="\n".join(excess_rejections(report, settings)),
        ),
    ]


def merged_checks(connection: Connection) -> list[Check]:
    """`connection` has the four merged tables."""
    return [
        none_found("Each user has an id of their own", connection, "user_keys"),
        none_found("A user has each tag once, with a count of 1 or more", connection, "tag_keys"),
        none_found("Each tag and message belongs to a known user", connection, "unknown_owners"),
        none_found("Each follow joins two different users, once", connection, "follow_keys"),
    ]


def filter_checks(
    connection: Connection, required: Collection[str], settings: Settings
) -> list[Check]:
    """`connection` has the merged tables, `kept_users` and `kept_tags`."""
    tags = connection.sql(query("quality/kept_tag_users")).df()
    return [
        none_found(
            "Each kept user has a complete profile",
            connection,
            "incomplete_profiles",
            **{f"needs_{part}": part in required for part in PROFILE_PARTS},
        ),
        none_found(
            f"Each kept user is listed once, with over {settings.user_tags_over} tags, one kept",
            connection,
            "kept_user_tags",
            user_tags_over=settings.user_tags_over,
        ),
        within(
            f"Each kept tag has over {settings.tag_count_over:,} users",
            tags,
            "crawl_users",
            low=settings.tag_count_over + 1,
        ),
        within("Each kept tag has a kept user", tags, "kept_users", low=1),
    ]
