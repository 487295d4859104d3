"""How large input may be. Real crawls stay far below these, so more means a broken file."""

from tcm.errors import TcmError

FIELD_CHARACTERS = 1_000_000
RECORD_CHARACTERS = 16_000_000
TAGS_A_USER = 10_000
NESTING = 64
WORKBOOK_TEXT_BYTES = 200_000_000


class FileError(TcmError):
    """A reason to refuse a file. Ingestion puts the file's name before it."""


def field_too_long(line: int) -> FileError:
    return FileError(
        f"line {line} has a field over the limit of {FIELD_CHARACTERS:,} characters. "
        "Look for a quote that is never closed, or shorten the field."
    )


def record_too_long() -> FileError:
    return FileError(
        f"a record is over the limit of {RECORD_CHARACTERS:,} characters. "
        "Write one record a line, and shorten or remove that one."
    )


def nested_too_deep(line: int) -> FileError:
    return FileError(
        f"line {line} is nested deeper than the limit of {NESTING} levels. Remove that record."
    )
