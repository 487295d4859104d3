"""A file, compressed or not, as a stream of text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import chardet
import pyarrow as pa

from tcm.dumps import limits
from tcm.dumps.limits import FileError

COMPRESSIONS = {".gz": "gzip", ".zst": "zstd", ".zstd": "zstd", ".bz2": "bz2"}
# Stands for bytes that do not decode. Unlike U+FFFD, it is never part of a text.
DAMAGE = "\uffff"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")
# Much text in these is valid GBK too, so chardet must be able to name them. They are not read
# unasked, since damaged UTF-8 or GBK would then pass for them: as UTF-8, their rows are rejected.
_LOOKALIKES = ("cp1250", "cp1251", "cp1252", "big5")
_SAMPLE_BYTES = 2048

codecs.register_error("tcm-damage", lambda error: (DAMAGE, error.end))


class _Unpacked(io.RawIOBase):
    """An archive's content. Only here can its faults be told from, say, a full disk."""

    def __init__(self, raw: BinaryIO, compression: str) -> None:
        self._compression = compression
        self._stream = pa.input_stream(raw, compression)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto(buffer)
        except OSError as error:
            raise FileError(
                f"it is truncated or is no {self._compression} archive ({error}). Copy it again."
            ) from error


@contextmanager
def _open_bytes(file: Path) -> Iterator[BinaryIO]:
    compression = COMPRESSIONS.get(file.suffix.lower())
    with file.open("rb") as raw:
        yield io.BufferedReader(_Unpacked(raw, compression), 1 << 16) if compression else raw


@contextmanager
def open_text(file: Path, encoding: str) -> Iterator[TextIO]:
    """The file's text, with every kind of line end as a line feed."""
    with _open_bytes(file) as stream:
        name = _encoding_of(file) if encoding == "auto" else encoding
        yield io.TextIOWrapper(stream, name, errors="tcm-damage")


def blocks_of(text: TextIO, characters: int) -> Iterator[str]:
    """Whole lines, about `characters` at a time, without byte-order marks."""
    while block := text.read(characters):
        rest = text.readline(limits.RECORD_CHARACTERS)
        if len(rest) == limits.RECORD_CHARACTERS:
            raise limits.record_too_long()
        yield (block + rest).replace("\ufeff", "")


def _encoding_of(file: Path) -> str:
    with _open_bytes(file) as stream:
        # Plain ASCII reads alike in UTF-8 and GBK, so the sample is the first of anything else.
        pieces = iter(partial(stream.read, _SAMPLE_BYTES), b"")
        sample = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), b"")
        sample += stream.read(_SAMPLE_BYTES)
    found = chardet.detect(sample, include_encodings=_ENCODINGS + _LOOKALIKES, compat_names=False)
    return found["encoding"] if found["encoding"] in _ENCODINGS else "utf-8"
