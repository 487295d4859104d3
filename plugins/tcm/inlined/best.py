"""Keeping the best few of many scores."""

import numpy as np

from tcm.inlined import inlined

_HALVINGS = 12
_TINY = np.float32(1e-9)


@inlined
def cut(values: np.ndarray, wanted: int) -> tuple[np.float32, np.float32, int]:
    """Bounds on the `wanted`th largest value, and how many to take between them.

    The lower always holds, and the upper does for values up to 1.
    """
    if len(values) <= wanted:
        return np.float32(0), np.float32(0), 0
    low, high, above = _TINY, np.float32(2), 0
    for _ in range(_HALVINGS):
        middle, count = np.sqrt(low * high), np.int32(0)
        for entry in range(len(values)):
            count = np.int32(count + (values[entry] >= middle))
        if count > wanted:
            low = middle
        else:
            high, above = middle, int(count)
    return (low if low > _TINY else np.float32(0)), high, wanted - above


@inlined
def keep_best(scores: np.ndarray, places: np.ndarray, kept: np.ndarray) -> None:
    """Fill a falling list with the highest positive scores, and then with 0 at place -1."""
    for slot in range(len(kept)):
        places[slot], kept[slot] = -1, 0
    # Counting is so much quicker than inserting that it pays to find the bar first.
    bar = np.nextafter(cut(scores, len(kept))[0], np.float32(0))
    for place in range(len(scores)):
        if scores[place] > bar:
            insert(place, scores[place], places, kept)
            bar = max(bar, kept[-1])


@inlined
def insert(item: int, score: float, items: np.ndarray, scores: np.ndarray) -> None:
    """Put an item in its place in a falling list, after its equals. The last drops off."""
    slot = len(scores) - 1
    while slot > 0 and scores[slot - 1] < score:
        items[slot], scores[slot] = items[slot - 1], scores[slot - 1]
        slot -= 1
    items[slot], scores[slot] = item, score
