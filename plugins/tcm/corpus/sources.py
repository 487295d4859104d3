"""The sources of correspondences. Every stage reads this list, so a new source is one entry."""

from typing import Literal, NamedTuple


class Source(NamedTuple):
    name: str
    title: str
    material: Literal["messages", "description", "tags"]
    via: Literal["follows", "followers"] | None = None  # whose material, if not the user's own
    in_paper: bool = True

    @property
    def part(self) -> str:
        """The part of a profile without which the source is empty."""
        return self.via or self.material


SOURCES = (
    Source("UM", "user messages", "messages"),
    Source("UD", "user description", "description"),
    Source("NT", "neighbour tags", "tags", via="follows"),
    Source("ND", "neighbour descriptions", "description", via="follows"),
    Source("FT", "follower tags", "tags", via="followers", in_paper=False),
    Source("UT", "the user's own tags", "tags", in_paper=False),
)
BY_NAME = {source.name: source for source in SOURCES}

# The paper's source for tags that nothing explains: one correspondence, which every user has.
GLOBAL = "global"
