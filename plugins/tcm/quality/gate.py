"""Running checks through Great Expectations, and refusing what fails them."""

import logging
from collections.abc import Iterable
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.core import ExpectationValidationResult
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.datasource.fluent import BatchDefinition

from tcm.errors import GateError
from tcm.quality.checks import SHOWN_ROWS, Check

log = logging.getLogger(__name__)

_WIDEST_CELL = 60


class BrokenCheckError(RuntimeError):
    """A check could not be run, which says nothing of the data."""


def enforce(subject: str, checks: Iterable[Check], notices: Iterable[str] = ()) -> dict[str, Any]:
    """Run every check, and raise one error that names each failure with some offending rows."""
    frames, results, failures = _frames(), [], []
    for check in checks:
        offenders = _offenders(frames, check)
        log.info("%s: %s", "Passed" if offenders is None else "FAILED", check.name)
        kinds = sorted({expectation.expectation_type for expectation in check.expectations})
        results.append({"name": check.name, "passed": offenders is None, "expectations": kinds})
        if offenders is not None:
            failures.append(_described(check, offenders))
    if failures:
        raise GateError("\n".join([f"The gate refused {subject}.", *failures]))
    return {"checks": results, "notices": list(notices)}


def _frames() -> BatchDefinition:
    """A context that lives in memory, reports to nobody and draws no progress bars."""
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        analytics_enabled=False,
        progress_bars=ProgressBarsConfig(globally=False),
    )
    source = gx.get_context(config, mode="ephemeral").data_sources.add_pandas("tcm")
    return source.add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")


def _offenders(frames: BatchDefinition, check: Check) -> pd.DataFrame | None:
    """The rows that fail a check, or None if it passes."""
    batch = frames.get_batch({"dataframe": check.rows})
    results = [batch.validate(each, result_format="COMPLETE") for each in check.expectations]
    failed = [result for result in results if not result.success]
    if not failed:
        return None
    for result in failed:
        if cause := _exception_in(result):
            raise BrokenCheckError(f"The check {check.name!r} could not be run: {cause}")
    # An expectation of the whole frame names no rows.
    named = (result.result.get("unexpected_index_list", check.rows.index) for result in failed)
    return check.rows.loc[sorted(set().union(*named))]


def _exception_in(result: ExpectationValidationResult) -> str | None:
    """Errors are not raised but recorded: once, or for each metric that met one."""
    info = result.exception_info or {}
    records = [info] if "raised_exception" in info else info.values()
    return next((r["exception_message"] for r in records if r["raised_exception"]), None)


def _described(check: Check, offenders: pd.DataFrame) -> str:
    total = check.total or len(offenders)
    count = f"{total:,} offending row{'s' * (total != 1)}"
    lines = [f'Failed: "{check.name}". {count}{", such as" * (total > SHOWN_ROWS)}:']
    for row in offenders.head(SHOWN_ROWS).to_dict("records"):
        lines.append("  " + ", ".join(f"{key}={_cell(value)}" for key, value in row.items()))
    return "\n".join(filter(None, [*lines, check.remedy]))


def _cell(value: Any) -> str:
    """Quoted, so that a user's text cannot pass for part of the message or steer a terminal."""
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:_WIDEST_CELL]
