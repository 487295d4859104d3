"""CSV that a spreadsheet shows as it was written, and runs nothing of."""

import codecs
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_REINTERPRETED = "(?i)" + "|".join(
    [
        r"^[\s\p{Z}]*[-=+@＝＋－＠]|^[\t\r\n]",  # a formula
        r"^[\s$€£¥(.]*\d[\d\s.,:/%)e+\-年月日]*([ap]m)?$",  # a number, a date or a time
        rf"^(\d+[\s/-]?{_MONTH}|{_MONTH}[\s/-]?\d)[\d\s,/-]*$",
        "^(true|false)$",
        "^'",  # so that taking one apostrophe off always gives the text back
    ]
)
_SHOWN_AS_WRITTEN = r"^(0|[1-9]\d{0,10})$"  # From 12 digits on, a number is shown as 1.2E+11.


def write_csv(batches: pa.RecordBatchReader, stream: BinaryIO) -> None:
    stream.write(codecs.BOM_UTF8)  # Without it, Excel garbles Chinese.
    with csv.CSVWriter(stream, batches.schema) as writer:
        for batch in batches:
            cells = [as_spreadsheet_text(c) if c.type == pa.string() else c for c in batch.columns]
            writer.write(pa.record_batch(cells, schema=batches.schema))


def as_spreadsheet_text(cells: pa.Array) -> pa.Array:
    """`cells`, with an apostrophe before each that a spreadsheet would not show as written."""
    is_at_risk = pc.and_not(
        pc.match_substring_regex(cells, _REINTERPRETED),
        pc.match_substring_regex(cells, _SHOWN_AS_WRITTEN),
    )
    return pc.if_else(is_at_risk, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
