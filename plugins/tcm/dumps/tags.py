"""From cells that hold tags to one row a tag."""

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tcm.dumps.text import fold_tag, legible

_COMMA = "，"  # the one separator that no tag holds, so it splits wherever it is found
_SEPARATORS = re.compile("[,;，；、]")
_LIST = re.compile(r"""\[\s*(?:["'{\d-].*|null.*)?\]""", re.DOTALL)


def tag_rows(rows: pa.Table, *, whole_set: bool) -> pa.Table:
    """One row for each tag in `tag`, else in `tags`, and one with a null tag for each blank."""
    cells = rows["tags"].combine_chunks()
    if cells.null_count < len(cells):
        cells = pa.array([cell and _rejoined(cell) for cell in cells.to_pylist()], pa.string())
    if "tag" in rows.column_names:
        cells = pc.coalesce(rows["tag"].combine_chunks(), cells)
    lists = pc.split_pattern(cells, _COMMA)
    spellings = map_distinct(legible, lists.flatten(), pa.string())
    counts = rows["count"] if "count" in rows.column_names else pa.repeat(1, len(rows))
    owners = rows.select(["position", "user_id"]).append_column("count", counts)
    return (
        owners.take(pc.list_parent_indices(lists))
        .append_column("tag", _folded(spellings))
        .append_column("spelling", spellings)
        .append_column("whole_set", pa.repeat(whole_set, len(spellings)))
    )


def without_blanks(cells: pa.Array) -> pa.Array:
    """`cells`, with null for those that hold no tag."""
    return pc.if_else(_folded(pc.replace_substring(cells, _COMMA, "")).is_null(), None, cells)


def map_distinct(convert: Callable[[str], Any], texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """`convert` for each text, called once for each distinct one."""
    distinct = texts.dictionary_encode()
    return pa.array(list(map(convert, distinct.dictionary.to_pylist())), kind).take(
        distinct.indices
    )


def _folded(spellings: pa.Array) -> pa.Array:
    return map_distinct(lambda spelling: fold_tag(spelling) or None, spellings, pa.string())


def _rejoined(cell: str) -> str:
    """A list as JSON or Python writes it, or tags with any separator, joined by `_COMMA`."""
    if _LIST.fullmatch(cell := cell.strip()):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return _COMMA.join(map(_listed_tag, parse(cell)))
    return _SEPARATORS.sub(_COMMA, cell)


def _listed_tag(item: Any) -> str:
    if isinstance(item, dict):  # Weibo's API: {"<the tag's id>": "<tag>", "weight": 50}
        item = next((value for key, value in item.items() if str(key).isdigit()), None)
    return "" if item is None else str(item)
