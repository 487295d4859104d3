"""The paper's filter: complete profiles, enough tags a user, enough users a tag."""

from typing import Any, NamedTuple

from tcm.database import Connection, query
from tcm.errors import TcmError
from tcm.settings import PROFILE_PARTS, Settings

MERGED_TABLES = ("users", "tags", "messages", "follows")
_USUAL_PART_SHARE = 0.25
_FEWEST_TAGS = 2
_FEWEST_USERS_A_FOLD = 4
# Validation hides a further fifth of a fold's users, and not evenly from every tag.
_SHOWN_IN_VALIDATION = 0.75


class Funnel(NamedTuple):
    """What is left after each step."""

    users: int
    tagged_users: int
    complete_users: int
    eligible_users: int
    kept_users: int
    tags: int
    kept_tags: int
    coverage: float  # the share of eligible users' tag occurrences that the kept tags cover
    required_sources: tuple[str, ...]

    def steps(self, settings: Settings) -> list[tuple[str, int]]:
        """Each condition on users in words, with how many meet it and those before it."""
        parts = ", ".join(self.required_sources) or "nothing required"
        return [
            ("crawled", self.users),
            ("with a tag", self.tagged_users),
            (f"with a complete profile ({parts})", self.complete_users),
            (f"with more than {settings.user_tags_over:,} tags", self.eligible_users),
            (f"with a tag that over {settings.tag_count_over:,} users have", self.kept_users),
        ]


def apply_filter(connection: Connection, settings: Settings) -> Funnel:
    """Filter views of the merged tables, leaving the tables of `sql/filter` in the connection."""
    connection.execute(query("filter/profiles"))
    funnel = _filtered(connection, settings)
    if shortage := _shortage(connection, settings, funnel):
        raise TcmError(_advice(connection, settings, *shortage))
    return funnel


def workable_threshold(connection: Connection, settings: Settings) -> int:
    """A `tag_count_over` that keeps about a hundred tags, in every fold too."""
    return max(int(min(_shown_counts(connection, settings), default=0)) - 1, 0)


def _filtered(connection: Connection, settings: Settings) -> Funnel:
    shares = connection.execute(query("filter/part_shares")).fetchall()[0]
    wanted = settings.required_sources
    required = tuple(
        part
        for part, share in zip(PROFILE_PARTS, shares, strict=True)
        if part in wanted or ("auto" in wanted and share >= _USUAL_PART_SHARE)
    )
    needs = {f"needs_{part}": part in required for part in PROFILE_PARTS}
    connection.execute(
        query("filter/complete_users"), {"user_tags_over": settings.user_tags_over, **needs}
    )
    connection.execute(query("filter/tag_totals"), {"tag_count_over": settings.tag_count_over})
    connection.execute(query("filter/kept_users"))
    return Funnel._make([*connection.execute(query("filter/funnel")).fetchall()[0], required])


def _shown_counts(connection: Connection, settings: Settings) -> list[float]:
    """How many users the commonest tags keep in the smallest training set of a build."""
    shown = (1 - 1 / settings.folds) * _SHOWN_IN_VALIDATION
    counts = connection.execute(query("filter/commonest_tags")).fetchall()
    return [count * shown for (count,) in counts]


def _shortage(
    connection: Connection, settings: Settings, funnel: Funnel
) -> tuple[str, dict[str, Any]] | None:
    """The first condition that leaves too little, and the change that relaxes it, if any."""
    fewest = _FEWEST_USERS_A_FOLD * settings.folds
    if funnel.tagged_users < fewest or funnel.tags < _FEWEST_TAGS:
        return (
            f"{funnel.tagged_users:,} of {funnel.users:,} users have tags, {funnel.tags:,} "
            f"different ones; {settings.folds} folds need {fewest} users and {_FEWEST_TAGS} tags"
        ), {}
    if funnel.complete_users < fewest:
        return (
            f"required_sources ({', '.join(funnel.required_sources)}) leaves "
            f"{funnel.complete_users:,} of {funnel.tagged_users:,} tagged users"
        ), {"required_sources": []}
    if funnel.eligible_users < fewest:
        return (
            f"user_tags_over={settings.user_tags_over} leaves {funnel.eligible_users:,} of "
            f"{funnel.complete_users:,} users with a complete profile"
        ), {"user_tags_over": 0}
    lasting = sum(count > settings.tag_count_over for count in _shown_counts(connection, settings))
    if lasting < _FEWEST_TAGS or funnel.kept_users < fewest:
        return (
            f"tag_count_over={settings.tag_count_over} leaves {funnel.kept_tags:,} of "
            f"{funnel.tags:,} tags, on {funnel.kept_users:,} users, and fewer in each fold"
        ), {"tag_count_over": workable_threshold(connection, settings)}
    return None


def _advice(connection: Connection, settings: Settings, cause: str, change: dict[str, Any]) -> str:
    """Relax one condition after another until the filter passes, so the advice is known to work."""
    changes: dict[str, Any] = {}
    while change and (relaxed := settings.updated(change)) != settings:
        settings, changes = relaxed, changes | change
        shortage = _shortage(connection, settings, funnel := _filtered(connection, settings))
        if shortage is None:
            options = " ".join(f"--set {key}={_as_option(value)}" for key, value in changes.items())
            return (
                f"Too little is left to learn from: {cause}. With {options}, "
                f"{funnel.kept_users:,} users and {funnel.kept_tags:,} tags are kept."
            )
        change = shortage[1]
    return f"Too little is left to learn from: {cause}. Add a dump with more tagged users."


def _as_option(value: Any) -> str:
    return ",".join(value) if isinstance(value, list) else str(value)
