"""How a sample's proportions depend on its size."""

from typing import NamedTuple

import numpy as np

DEFAULT_USERS = 16_000
FEWEST_USERS, MOST_USERS = 100, 20_000_000


class Shape(NamedTuple):
    """Counts are means over the users with a complete profile."""

    complete_share: float
    english_posts_share: float  # of users
    invented_tags: float  # beyond the readable ones
    filler_words: float
    zipf_offset: float  # A word is used in proportion to 1 / (its rank + this).
    follows: float  # drawn; repeats are dropped
    posts: float
    clauses_a_post: float
    words_a_clause: float
    words_a_description: float
    # The shares that come from a user's interests; the rest is noise.
    telling_follows: float
    telling_post_words: float
    telling_description_words: float


_READABLE = Shape(
    complete_share=0.5,
    english_posts_share=0.15,
    invented_tags=0,
    filler_words=0,
    zipf_offset=8,
    follows=16,
    posts=8,
    clauses_a_post=1.6,
    words_a_clause=1.4,
    words_a_description=3.5,
    telling_follows=0.7,
    telling_post_words=0.25,
    telling_description_words=0.65,
)
# The proportions of the Weibo crawl in section 5 of the paper.
_WEIBO = Shape(
    complete_share=0.1707,
    english_posts_share=0.02,
    invented_tags=4_066,
    filler_words=95_000,
    zipf_offset=60,
    follows=65,
    posts=30,
    clauses_a_post=3,
    words_a_clause=5.3,
    words_a_description=5,
    telling_follows=0.25,
    telling_post_words=0.015,
    telling_description_words=0.25,
)
# In a smaller crowd more follows are repeats, so more are drawn to leave the same number.
_SHAPES = {20_000: _READABLE, 100_000: _WEIBO._replace(follows=70), 2_000_000: _WEIBO}


def shape_for(users: int) -> Shape:
    """Readable up to 20,000 users, like the paper's crawl from 100,000, and a blend between."""
    sizes, fields = np.log(list(_SHAPES)), zip(*_SHAPES.values(), strict=True)
    return Shape(*(float(np.interp(np.log(users), sizes, values)) for values in fields))


def tag_count_for(users: int) -> int:
    """A `tag_count_over` that keeps most planted tags: about 4,100 from 100,000 users on."""
    return users // 5000 if users > 20_000 else min(users // 32, 500)
