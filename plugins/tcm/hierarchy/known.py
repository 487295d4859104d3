"""Scoring a tree against one that the user knows to be right."""

from collections.abc import Iterable, Mapping, Sequence

from tcm.hierarchy.tree import ROOT, Tree

Parents = Mapping[str, Iterable[str]]  # a known tree may give a tag several parents


def score(tree: Tree, tags: Sequence[str], known: Parents) -> dict[str, float]:
    """Precision, recall and F1 over (tag, ancestor) pairs, among the tags that both trees hold."""
    built = {
        tag: [] if parent == ROOT else [tags[parent]]
        for tag, parent in zip(tags, tree.parents, strict=True)
    }
    common = built.keys() & known.keys()
    found = wanted = hits = 0
    for tag in common:
        ours, theirs = _ancestors(tag, built) & common, _ancestors(tag, known) & common
        found, wanted, hits = found + len(ours), wanted + len(theirs), hits + len(ours & theirs)
    return {
        "scored_tags": len(common),
        "precision": hits / max(found, 1),
        "recall": hits / max(wanted, 1),
        "ancestor_f1": 2 * hits / max(found + wanted, 1),
    }


def _ancestors(tag: str, parents: Parents) -> set[str]:
    seen, waiting = {tag}, [tag]
    while waiting:
        above = set(parents[waiting.pop()]) - seen
        seen |= above
        waiting += above
    return seen - {tag}
