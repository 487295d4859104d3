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
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMPY_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED})\s*)++\]")
# Brackets around quotes, more brackets or commas. `[doge]` and `[doge],[haha]` are plain tags.
_NO_PLAIN_TEXT = re.compile(r"""[\[{](?:\s*["'\[{].*|[^][{},]*,[^][{}]*)[]}]""", re.DOTALL)


def joined_tags(cells: pa.Array) -> pa.Array:
    """Each cell's tags joined by `_COMMA`, or null for a list or an object that cannot be read."""
    if cells.null_count == len(cells):
        return cells
    return pa.array([cell and _rejoined(cell) for cell in cells.to_pylist()], pa.string())


def tag_rows(rows: pa.Table, *, whole_set: bool) -> pa.Table:
    """One row for each tag in `tag`, else in the joined `tags`. A blank gives a null tag."""
    cells = rows["tags"].combine_chunks()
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


def _rejoined(cell: str) -> str | None:
    """A list as JSON, Python or NumPy writes it, or tags with any separator, joined by `_COMMA`."""
    if _LIST.fullmatch(cell := cell.strip()):
        for parse in (json.loads, _python_list):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
                return _COMMA.join(map(_listed_tag, parse(cell)))
    return None if _NO_PLAIN_TEXT.fullmatch(cell) else _SEPARATORS.sub(_COMMA, cell)


def _python_list(cell: str) -> Any:
    if _NUMPY_ARRAY.fullmatch(cell):  # It has no commas, so Python would make one tag of it.
        cell = f"[{','.join(re.findall(_QUOTED, cell))}]"
    return ast.literal_eval(cell)


def _listed_tag(item: Any) -> str:
    if isinstance(item, dict):  # Weibo's API: {"<the tag's id>": "<tag>", "weight": 50}
        (item,) = (value for key, value in item.items() if str(key).isdigit())
    if not isinstance(item, str | int | float | None):
        raise TypeError(f"{item!r} is no tag")
    # Half of an escaped emoji does not encode, which is a ValueError.
    return "" if item is None else str(item).encode().decode()
