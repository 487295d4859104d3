"""What every method of suggesting tags looks like."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from tcm.corpus.corpus import Profiles
from tcm.corpus.split import Split


class Ranking(NamedTuple):
    """Each user's best tags, best first, by the training split's numbers."""

    tags: np.ndarray  # int32, users x top; -1 where there are no more
    scores: np.ndarray  # float32, the same shape

    @classmethod
    def empty(cls, users: int, top: int) -> "Ranking":
        return cls(np.full((users, top), -1, np.int32), np.zeros((users, top), np.float32))


class Suggester(Protocol):
    def rank(self, profiles: Profiles, top: int) -> Ranking: ...


class Method(NamedTuple):
    name: str
    fit: Callable[[Split], Suggester]
    needs: tuple[str, ...] = ()  # names of the sources it cannot do without
