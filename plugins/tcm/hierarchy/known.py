"""Scoring a tree against one that the user knows to be right."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tcm.dumps.readers.streams import DAMAGE, open_text
from tcm.dumps.text import fold_tag
from tcm.errors import TcmError
from tcm.hierarchy.tree import ROOT, Tree

Parents = Mapping[str, Iterable[str]]  # a known tree may give a tag several parents


def read(file: Path) -> Parents:
    """The folded tags of a CSV file that has the columns `tag` and `parent`."""
    if not file.is_file():
        raise TcmError(f"known_tree: there is no file {file}.")
    with open_text(file, "auto") as stream:
        text = stream.read()
    if DAMAGE in text:
        raise TcmError(f"known_tree: {file} is not text that can be read. Save it as CSV UTF-8.")
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            if parents := _parents([*map(fold_tag, row)] for row in rows):
                return parents
        except csv.Error as error:
            raise TcmError(f"known_tree: {file}, line {rows.line_num}: {error}.") from error
    raise TcmError(
        f"known_tree: {file} gives no tag a parent. Save it as CSV with the header `tag,parent`."
    )


def _parents(rows: Iterator[list[str]]) -> Parents:
    header = next((row for row in rows if {"tag", "parent"} <= {*row}), [])
    parents: dict[str, set[str]] = {}
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        if tag := cells.get("tag"):
            parents.setdefault(tag, set())
            if parent := cells.get("parent"):
                parents[tag].add(parent)
                parents.setdefault(parent, set())
    return parents if any(parents.values()) else {}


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
