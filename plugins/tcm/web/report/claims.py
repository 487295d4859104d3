"""The claims of the paper's section 5.2.2, held against a comparison's paired tests."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from tcm.corpus.sources import SOURCES

SINGLE_SOURCES = {f"tcm-{source.name.lower()}": source for source in SOURCES if source.in_paper}
_BASELINES = ("knn", "tag-lda", "netstm")
_CLAIMS = {
    "TCM on all sources beats kNN, Tag-LDA and NetSTM": (["tcm"], _BASELINES),
    "TCM on all sources beats TCM on any one": (["tcm"], SINGLE_SOURCES),
    "TCM on any one source but messages beats the three baselines": (
        [name for name, source in SINGLE_SOURCES.items() if source.material != "messages"],
        _BASELINES,
    ),
}


class Claim(NamedTuple):
    """Each list holds pairs of methods, the one that the paper favours first."""

    text: str
    won: list[tuple[str, str]]
    tied: list[tuple[str, str]]
    lost: list[tuple[str, str]]

    @property
    def verdict(self) -> str:
        if self.lost:
            return "does not hold"
        if self.tied:
            return "undecided"
        return "holds" if self.won else "not tested"


def judge(pairs: Sequence[Mapping[str, Any]]) -> list[Claim]:
    """A pair that includes a method which was left out counts for nothing."""
    is_significant = {(pair["better"], pair["worse"]): pair["significant"] for pair in pairs}
    claims = []
    for text, sides in _CLAIMS.items():
        claim = Claim(text, [], [], [])
        for ours, theirs in product(*sides):
            if is_significant.get((ours, theirs)):
                claim.won.append((ours, theirs))
            elif is_significant.get((theirs, ours)):
                claim.lost.append((ours, theirs))
            elif is_significant.keys() & {(ours, theirs), (theirs, ours)}:
                claim.tied.append((ours, theirs))
        claims.append(claim)
    return claims
