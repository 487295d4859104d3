import socket

import numpy as np
import pandas as pd
import pytest

from tcm.errors import GateError
from tcm.quality.checks import equal, within
from tcm.quality.gate import BrokenCheckError, enforce

ROWS = pd.DataFrame({"user_id": list("abcdefgh"), "x": range(8)})


def test_a_gate_that_passes_lists_its_checks_in_silence_and_offline(capfd, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", attempts.append)
    summary = enforce("it", [within("Small", ROWS, "x", high=7)], ["Note."])
    assert [(check["name"], check["passed"]) for check in summary["checks"]] == [("Small", True)]
    assert summary["notices"] == ["Note."]
    assert capfd.readouterr() == ("", "")
    assert attempts == []


def test_one_error_names_each_failure_with_a_few_rows_and_the_remedy():
    checks = [
        within("Zero", ROWS, "x", high=0, remedy="Try less."),
        within("Fine", ROWS, "x", low=0),
        within("Positive", ROWS, "x", low=1),
    ]
    with pytest.raises(GateError) as error:
        enforce("the rows", checks)
    assert str(error.value).splitlines() == [
        "The gate refused the rows.",
        'Failed: "Zero". 7 offending rows, such as:',
        *(f"  user_id='{user}', x={x}" for x, user in enumerate("bcdef", start=1)),
        "Try less.",
        'Failed: "Positive". 1 offending row:',
        "  user_id='a', x=0",
    ]


@pytest.mark.parametrize("value", [np.nan, np.inf, None])
def test_what_is_no_number_is_in_no_range_and_equals_none(value):
    rows = pd.DataFrame({"x": [0.5, value], "y": [0.5, 0.5], "z": [0.5, np.nan]})
    for check in (
        within("x", rows, "x", low=0, high=1),
        equal("x", rows, "y", "x"),
        equal("x", rows, "x", "z"),
    ):
        with pytest.raises(GateError, match="1 offending row:"):
            enforce("it", [check])


def test_a_users_text_stays_on_its_line():
    rows = pd.DataFrame({"tag": ["a\nPassed\x1b[2J" + "b" * 500], "x": [1]})
    with pytest.raises(GateError) as error:
        enforce("it", [within("x", rows, "x", high=0)])
    *_, line = str(error.value).splitlines()
    assert line.startswith(r"  tag='a\nPassed\x1b[2J")
    assert len(line) < 100


@pytest.mark.parametrize("column", ["missing", "user_id"])
def test_a_check_that_cannot_run_does_not_blame_the_data(column):
    with pytest.raises(BrokenCheckError, match="'Faulty' could not be run"):
        enforce("it", [within("Faulty", ROWS, column, low=0)])
