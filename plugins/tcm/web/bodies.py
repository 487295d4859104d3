"""What the API takes, with its limits, and the answers that `tcm.records` does not have."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from tcm.browsing import MOST_TAGS, RECOMMENDERS
from tcm.records import Answer, KnownUser, Query, Suggestion
from tcm.release import MOST_SUGGESTIONS

MOST_BYTES = 1_000_000
MOST_QUERIES = 100
MOST_ITEMS = 10_000

Name = Annotated[str, Field(max_length=1000)]
Ids = Annotated[list[Name], Field(max_length=MOST_ITEMS)]
Tags = Annotated[list[Name], Field(max_length=MOST_TAGS)]
Top = Annotated[int, Field(ge=1, le=MOST_SUGGESTIONS, description="How many tags to give.")]


class Body(BaseModel):
    # Ids are text, but crawlers' JSON often holds them as numbers.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Profile(Body):
    """Someone to suggest tags for. Every field is optional."""

    user: Name | None = Field(None, description="A crawled user, whom the other fields add to.")
    description: str = Field("", examples=["Guitar player and coffee lover"])
    messages: list[str] = Field([], max_length=MOST_ITEMS, description="Their posts.")
    follows: Ids = Field([], description="The ids of those whom they follow.")
    followers: Ids = Field([], description="The ids of those who follow them.")
    tags: Tags = Field([], description="The tags that they have. These are never suggested.")

    def query(self) -> Query:
        return Query(**{name: getattr(self, name) for name in Profile.model_fields})


class SuggestRequest(Profile):
    top: Top = 10


class BatchRequest(Body):
    queries: list[Profile] = Field(max_length=MOST_QUERIES)
    top: Top = 10


class RecommendRequest(Body):
    tags: Tags = Field([], description="The tags entered so far.")
    text: str = Field("", description="The text being tagged.")
    top: Top = 10
    method: Literal[RECOMMENDERS] = "default"  # type: ignore[valid-type]


@dataclass(frozen=True)
class BatchAnswer:
    answers: list[Answer]


@dataclass(frozen=True)
class UserAnswer(KnownUser):
    suggestions: list[Suggestion]
    reason: str | None


@dataclass(frozen=True)
class Problem:
    detail: str
