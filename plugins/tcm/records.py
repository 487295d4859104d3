"""What `tcm.load` takes and returns. The CLI's JSON and the REST API have the same fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Query:
    """Someone to suggest tags for. With `user`, the rest adds to what the crawl holds of them."""

    user: str | None = None
    description: str = ""
    messages: Sequence[str] = ()
    follows: Sequence[str] = ()
    followers: Sequence[str] = ()
    tags: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("messages", "follows", "followers", "tags"):
            # A lone string is a sequence too, and would be taken letter by letter.
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))

    @property
    def is_empty(self) -> bool:
        texts = self.description, *self.messages, *self.follows, *self.followers, *self.tags
        return self.user is None and not any(str(text).strip() for text in texts)


@dataclass(frozen=True)
class Evidence:
    source: str
    correspondence: str
    contribution: float


@dataclass(frozen=True)
class Suggestion:
    tag: str
    score: float
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True)
class Answer:
    """Suggested or recommended tags, best first."""

    suggestions: list[Suggestion]
    reason: str | None = None  # why there are none
    unknown_ids: list[str] = field(default_factory=list)
    unknown_tags: dict[str, list[str]] = field(default_factory=dict)  # with the nearest known ones


@dataclass(frozen=True)
class Correspondence:
    source: str
    correspondence: str
    score: float


@dataclass(frozen=True)
class Explanation:
    tag: str
    users: int
    path: list[str]  # from the top level down to the tag
    correspondences: list[Correspondence]
    similar: list[Suggestion]


@dataclass(frozen=True)
class TreeNode:
    tag: str
    parent: str | None
    depth: int  # 1 at the top level
    rank: int  # 1 for the most general tag
    users: int


@dataclass(frozen=True)
class KnownUser:
    user_id: str
    tags: list[str]
    description_words: list[str]
    follows: int
    followers: int
