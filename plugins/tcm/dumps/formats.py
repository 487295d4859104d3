"""The project's layout and each crawler's, as mappings onto the tables."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tcm.dumps.readers.sheet import key_of
from tcm.errors import TcmError

# A table's columns. Each of `NEEDED` must be there, under one of the names between the bars.
COLUMNS = {
    "users": ("user_id", "description", "tags"),
    "tags": ("user_id", "tag", "tags", "count"),
    "messages": ("user_id", "text", "message_id"),
    "follows": ("follower_id", "followee_id"),
    "deleted_users": ("user_id",),
}
NEEDED = {
    "users": ("user_id",),
    "tags": ("user_id", "tag|tags"),
    "messages": ("user_id", "text"),
    "follows": ("follower_id", "followee_id"),
    "deleted_users": ("user_id",),
}
# Sources that are no column: the user whom the file is about, the author in `url`, and ''.
OWNER, URL_AUTHOR, EMPTY = "<owner>", "<author>", "<empty>"
_TABLE_NAME = re.compile(r"[\d\W_]*(deleted[\W_]?users|users|tags|messages|follows)(?![a-z])")


@dataclass(frozen=True, eq=False)
class Feed:
    """The rows that a format gives one table."""

    table: str
    sources: Mapping[str, str]  # for a column, where to look, in order, between bars
    # A user met in passing, or an edge from a list of fans: it adds, and replaces nothing.
    secondary: bool = False


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    needs: Sequence[str]  # the columns that tell it
    feeds: Sequence[Feed]  # the first is what the file is a list of
    is_crawler: bool = True
    file_name: str = ""  # a pattern, for a format that its columns do not tell alone

    @cached_property
    def wanted(self) -> list[str]:
        """The columns to read. No other is."""
        names = "|".join(source for feed in self.feeds for source in feed.sources.values())
        sources = ["url" if name == URL_AUTHOR else name for name in names.split("|")]
        return list({key_of(name): name for name in sources if name not in (OWNER, EMPTY)}.values())

    def missing(self, columns: Sequence[str]) -> list[str]:
        keys = set(map(key_of, columns))
        return [need for need in self.needs if keys.isdisjoint(map(key_of, need.split("|")))]


def _users(user_id: str, description: str = "", tags: str = "", *, met: bool = False) -> Feed:
    sources = {"user_id": user_id, "description": description, "tags": tags}
    return Feed("users", {column: name for column, name in sources.items() if name}, met)


def _posts(author: str, text: str, message_id: str, description: str = "") -> list[Feed]:
    posts = Feed("messages", {"user_id": author, "text": text, "message_id": message_id})
    return [posts, _users(author, description, met=True)]


def _edges(follower: str, followee: str, *, of_fans: bool = False) -> Feed:
    return Feed("follows", {"follower_id": follower, "followee_id": followee}, of_fans)


# Both keys are left out when empty, so their absence clears.
_USERS_2019 = [_users("_id", f"brief_introduction|{EMPTY}", f"labels|{EMPTY}")]

CRAWLERS = (
    Format("WeiboSpider follows", ["fan_id", "follower_info._id"], [
        _edges("fan_id", "follower_info._id"),
        _users("fan_id", met=True),
        _users("follower_info._id", "follower_info.description", met=True),
    ]),
    # Here `follower_id` names the one who is followed.
    Format("WeiboSpider fans", ["follower_id", "fan_info._id"], [
        _edges("fan_info._id", "follower_id", of_fans=True),
        _users("follower_id", met=True),
        _users("fan_info._id", "fan_info.description", met=True),
    ]),
    Format("WeiboSpider 2019 posts", ["_id", "user_id", "content"],
           _posts("user_id", "content", "_id")),
    Format("WeiboSpider posts", ["_id", "content", "user._id|url"],
           _posts(f"user._id|{URL_AUTHOR}", "content", "_id", "user.description")),
    Format("WeiboSpider users", ["_id", "description"], [_users("_id", "description")]),
    Format("WeiboSpider 2019 follows", ["fan_id", "followed_id"],
           [_edges("fan_id", "followed_id")]),
    Format("WeiboSpider 2019 users", ["_id", "brief_introduction|labels"], _USERS_2019),
    Format("WeiboSpider 2019 users", ["_id"], _USERS_2019, file_name=r"^(users|information)\.json"),
    Format("weibo-crawler users", ["用户id", "简介"], [_users("用户id", "简介")]),
    Format("weibo-crawler posts", ["id", "正文"], _posts(f"{OWNER}|用户id", "正文", "id")),
    Format("weiboSpider posts", ["微博id", "微博正文"], _posts(OWNER, "微博正文", "微博id")),
    Format("Weibo API posts", ["id", "text", "user.id"],
           _posts("user.id", "text", "id", "user.description")),
    Format("weibo-crawler JSON posts", ["id", "text"], _posts(f"user_id|{OWNER}", "text", "id"),
           file_name="^weibo$"),
    Format("weiboSpider JSON posts", ["id", "content"],
           _posts(f"user_id|{OWNER}", "content", "id"), file_name="^weibo$"),
    Format("Weibo profiles or tags", ["id", "description|tags"],
           [_users("id", "description", "tags")], file_name=r"\.(nd)?json|^users?$"),
)  # fmt: skip


def own_formats(renamed: Mapping[str, str]) -> dict[str, Format]:
    """The project's layout by table, with the user's names for columns tried before ours."""
    known = [f"{table}.{column}" for table, columns in COLUMNS.items() for column in columns]
    for key in renamed.keys() - known:
        nearest = difflib.get_close_matches(key, known, n=1, cutoff=0)[0]
        raise TcmError(f"The setting columns has no key {key!r}. Did you mean {nearest!r}?")

    def names(table: str, columns: str) -> str:
        theirs = (renamed.get(f"{table}.{column}") for column in columns.split("|"))
        return "|".join([*filter(None, theirs), columns])

    return {
        table: Format(
            table,
            [names(table, need) for need in NEEDED[table]],
            [Feed(table, {column: names(table, column) for column in columns})],
            is_crawler=False,
        )
        for table, columns in COLUMNS.items()
    }


def table_named(names: Sequence[str]) -> str | None:
    """The table that the first of `names` to begin with a table's name stands for."""
    for name in names:
        if match := _TABLE_NAME.match(name.lower()):
            return "deleted_users" if match[1].startswith("deleted") else match[1]
    return None


def recognise(
    own: Mapping[str, Format], names: Sequence[str], columns: Sequence[str]
) -> Format | None:
    """The format of a sheet. `names` are the sheet's, the file's and the folders', inside out."""
    table = table_named(names)
    if table and not own[table].missing(columns):
        return own[table]
    if table == "deleted_users":
        return None
    for crawler in CRAWLERS:
        is_named = any(re.search(crawler.file_name, name.lower()) for name in names)
        if is_named and not crawler.missing(columns):
            return crawler
    return None
