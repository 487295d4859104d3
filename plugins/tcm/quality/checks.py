"""A check is a small frame and what is expected of it. SQL or arrays reduce big data to that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import great_expectations.expectations as gxe
import pandas as pd

from tcm.database import Connection, query

SHOWN_ROWS = 5


class Check(NamedTuple):
    name: str  # what should hold, as a sentence
    rows: pd.DataFrame
    expectations: Sequence[gxe.Expectation]
    remedy: str = ""  # for a failure that a dump or a setting can cause
    total: int | None = None  # how many offenders there are, if `rows` is only the first of them


def none_of(name: str, offenders: pd.DataFrame, total: int | None = None) -> Check:
    """There must be no offending rows."""
    return Check(name, offenders, [gxe.ExpectTableRowCountToEqual(value=0)], total=total)


def none_found(name: str, connection: Connection, sql: str, **parameters: Any) -> Check:
    """The query `sql/quality/<sql>.sql`, which selects offending rows, must select none."""
    offenders = connection.sql(query(f"quality/{sql}"), params=parameters)
    rows = offenders.project("*, count(*) over () as _total").order("all").limit(SHOWN_ROWS).df()
    total = int(max(rows.pop("_total"), default=0))
    return none_of(name, rows, total)


def within(
    name: str,
    rows: pd.DataFrame,
    *columns: str,
    low: float | None = None,
    high: float | None = None,
    remedy: str = "",
) -> Check:
    """Each value of the columns must be a number from `low` to `high`."""
    ranges = [
        gxe.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high)
        for column in columns
    ]
    # A range alone would pass over nulls and NaN.
    present = [gxe.ExpectColumnValuesToNotBeNull(column=column) for column in columns]
    return Check(name, rows, [*ranges, *present], remedy)


def equal(name: str, rows: pd.DataFrame, left: str, right: str) -> Check:
    """Two columns must agree in every row. Two nulls do not."""
    same = gxe.ExpectColumnPairValuesToBeEqual(column_A=left, column_B=right)
    return Check(name, rows, [same, gxe.ExpectColumnValuesToNotBeNull(column=left)])
