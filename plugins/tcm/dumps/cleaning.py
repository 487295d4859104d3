"""From the cells that were read to a table's rows: repairs, rejections and refusals."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tcm.dumps import limits
from tcm.dumps.formats import COLUMNS, EMPTY, NEEDED, URL_AUTHOR, Feed
from tcm.dumps.readers.sheet import key_of
from tcm.dumps.readers.streams import DAMAGE
from tcm.dumps.tags import joined_tags, map_distinct, without_blanks
from tcm.errors import TcmError

Row = dict[str, Any]

PLACE = ("position", "file", "line")
DAMAGED = "damaged bytes; if many rows have them, set encoding"
BAD_COUNT = "count is not a whole number from 1"
BAD_TAGS = 'tags is neither joined text nor a list such as ["a", "b"]'

# `="007"` from a spreadsheet, MongoDB's typed values, and `7.0` from a column of floats.
_WRAPPED_ID = r'^(?:="(.*)"|\{"\$(?:numberLong|numberInt|oid)": ?"(.*)"\}|(\d{1,15})\.0)$'
_ROUNDED_ID = r"^(?:\d[.,]\d+[eE]\+?\d\d|\d[eE]\+\d\d|\d{16,}\.0+)$"
_NESTED = r"""^[\[{]+["'].*[\]}]$"""
_SPREADSHEET_DIGITS = 15
_TELLING_ZEROS = 6  # so many final zeros are a one-in-a-million chance
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,. ']\d{3})+")
_URL_AUTHOR = r"^(?:[a-z]+://)?[^/]+/([^/]+)/.*$|^.*$"
# What a repost quotes begins at `//@name` or at this label. Weibo words an empty comment itself.
_QUOTED = r"(?s)(?://\s*(?:<a [^>]*>)?@|(?:^|\n)原始用户[:：]).*"
_NO_COMMENT = r"^(?:转发理由[:：]\s*)?转发微博\s*$|^转发理由[:：]"


def rows_of(feed: Feed, cells: pa.Table, *, is_crawler: bool) -> pa.Table:
    """The feed's columns, repaired, with `reason` set where a row is rejected."""
    columns = {name: _found(cells, feed.sources.get(name, "")) for name in COLUMNS[feed.table]}
    for name, column in columns.items():
        _refuse_long_fields(cells, column)
        if name.endswith("_id"):
            columns[name] = _ids(cells, name, column)
    if is_crawler and "text" in columns:
        for pattern in (_QUOTED, _NO_COMMENT):
            columns["text"] = pc.replace_substring_regex(columns["text"], pattern, "")
    if feed.table == "tags":
        columns["tag"] = without_blanks(columns["tag"])
        columns["count"] = map_distinct(_count, columns["count"].fill_null(""), pa.int64())
    faults = {}
    if "tags" in columns:
        given, columns["tags"] = columns["tags"], joined_tags(columns["tags"])
        faults[BAD_TAGS] = pc.and_(given.is_valid(), columns["tags"].is_null())
    faults |= _faults(feed.table, columns)
    reason = pc.case_when(pc.make_struct(*faults.values(), field_names=list(faults)), *faults)
    secondary = pa.repeat(feed.secondary, len(cells))
    place = {name: cells[name] for name in PLACE}
    return pa.table({**place, **columns, "secondary": secondary, "reason": reason})


def _found(cells: pa.Table, sources: str) -> pa.Array:
    """The first source that has a value; else '' if any is there."""
    found = [_source(cells, name) for name in sources.split("|")]
    return pc.coalesce(*map(_or_null, found[:-1]), found[-1], *found[:-1])


def _source(cells: pa.Table, name: str) -> pa.Array:
    if name in ("", EMPTY):
        return pa.repeat(pa.scalar("" if name else None, pa.string()), len(cells))
    if name == URL_AUTHOR:
        return pc.replace_substring_regex(_source(cells, "url"), _URL_AUTHOR, r"\1")
    return cells[f"cell {key_of(name)}"].combine_chunks()


def _or_null(column: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(column, ""), None, column)


def _refuse_long_fields(cells: pa.Table, column: pa.Array) -> None:
    if (pc.max(pc.binary_length(column)).as_py() or 0) > limits.FIELD_CHARACTERS:
        is_long = pc.greater(pc.utf8_length(column), limits.FIELD_CHARACTERS)
        if row := _first(cells, is_long):
            raise TcmError(f"{row['file']}: {limits.field_too_long(row['line'])}")


def _first(rows: pa.Table, mask: pa.Array) -> Row | None:
    return next(iter(rows.filter(mask).slice(0, 1).to_pylist()), None)


def _ids(cells: pa.Table, name: str, ids: pa.Array) -> pa.Array:
    if not pc.all(pc.ascii_is_decimal(ids), min_count=0).as_py():
        ids = pc.replace_substring_regex(pc.utf8_trim_whitespace(ids), _WRAPPED_ID, r"\1\2\3")
        rounded = pc.match_substring_regex(ids, _ROUNDED_ID)
        _refuse_rounded(name, _first(cells.select(PLACE).append_column("id", ids), rounded))
    is_long = pc.greater(pc.binary_length(ids), _SPREADSHEET_DIGITS)
    if pc.any(is_long).as_py():
        _refuse_rounded(name, _zeroed(cells.select(PLACE).append_column("id", ids).filter(is_long)))
    return _or_null(ids)


def _zeroed(rows: pa.Table) -> Row | None:
    """A row from a file whose long ids all end in zeros where a spreadsheet's precision ends."""
    is_zeroed = pc.match_substring_regex(rows["id"], rf"^\d{{{_SPREADSHEET_DIGITS}}}0+$")
    sound_files = rows["file"].filter(pc.invert(is_zeroed)).unique()
    suspects = rows.filter(pc.invert(pc.is_in(rows["file"], sound_files)))
    for file in suspects["file"].unique():
        is_here = pc.equal(suspects["file"], file)
        ids = suspects["id"].filter(is_here).unique().to_pylist()
        if sum(len(id_) - _SPREADSHEET_DIGITS for id_ in ids) >= _TELLING_ZEROS:
            return _first(suspects, is_here)
    return None


def _refuse_rounded(name: str, row: Row | None) -> None:
    if row:
        raise TcmError(
            f"{row['file']}: line {row['line']} has the {name} {row['id']}. A spreadsheet, or a "
            "column of floats, has rounded the ids, and their last digits are lost. "
            "Export the file again from its source, with ids as text."
        )


def _count(text: str) -> int | None:
    """1 for an empty cell, and None for what is no count."""
    text = unicodedata.normalize("NFKC", text).strip() or "1"
    digits = re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text.replace(",", ".")
    try:
        number = float(digits)
    except ValueError:
        return None
    return int(number) if number.is_integer() and 1 <= number < 2**31 else None


def _faults(table: str, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
    """Each reason for rejection, with the rows that it holds for."""
    faults = {}
    for need in NEEDED[table]:
        names = need.split("|")
        found = [columns[name] for name in names]
        faults[f"no {names[0]}"] = pc.coalesce(*found).is_null()
        if need.endswith("_id"):
            is_nested = pc.or_(pc.starts_with(found[0], "{"), pc.starts_with(found[0], "["))
            faults[f"{need} is a list or an object"] = is_nested
    if table == "tags":
        faults["tag is a list or an object"] = pc.match_substring_regex(columns["tag"], _NESTED)
        faults[BAD_COUNT] = columns["count"].is_null()
    damage = [_has_damage(column) for name, column in columns.items() if name != "count"]
    faults[DAMAGED] = pc.max_element_wise(*damage).cast(pa.bool_())
    return faults


def _has_damage(column: pa.Array) -> pa.Array:
    return pc.match_substring_regex(column, DAMAGE).cast(pa.int8())
