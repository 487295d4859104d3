"""What a tag's name says of its parent: `indie rock` is a kind of `rock`, and `绿茶` of `茶`."""

from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

import numpy as np


def heads(words: Sequence[Sequence[str]], order: np.ndarray) -> Iterator[list[int]]:
    """For each tag in `order`, the earlier tags that its name ends with, the longest first.

    Spaces and punctuation do not count, so another spelling of the whole name comes first.
    """
    named: dict[str, int] = {}
    for tag in order.tolist():
        parts = [part for word in words[tag] for part in _parts(word)]
        endings = ["".join(parts[start:]) for start in range(len(parts))]
        yield [named[ending] for ending in endings if ending in named]
        if endings:
            named.setdefault(endings[0], tag)


def _parts(word: str) -> Sequence[str]:
    """A Chinese compound may divide at any character."""
    return word if east_asian_width(word[0]) == "W" else [word]
