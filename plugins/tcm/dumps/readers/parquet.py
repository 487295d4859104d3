"""Parquet files."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm.dumps.limits import FileError
from tcm.dumps.readers.sheet import BATCH_ROWS, Batch, Context, Sheet, places_of


def read_parquet(file: Path, context: Context) -> Iterator[Sheet]:
    with file.open("rb") as stream:
        try:
            parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise _damaged(error) from error
        yield Sheet("", parquet.schema_arrow.names, partial(_batches, parquet))


def _batches(parquet: pq.ParquetFile, wanted: Sequence[str]) -> Iterator[Batch]:
    names = parquet.schema_arrow.names
    columns = [None if place is None else names[place] for place in places_of(wanted, names)]
    first = 1
    try:
        for rows in parquet.iter_batches(BATCH_ROWS, columns=list(filter(None, columns))):
            cells = [
                _text(rows[column]).fill_null("") if column else pa.nulls(len(rows), pa.string())
                for column in columns
            ]
            yield Batch(np.arange(first, first + len(rows)), cells)
            first += len(rows)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(error) from error


def _text(column: pa.Array) -> pa.Array:
    """Values as JSON would spell them, so that one set of rules serves every kind of file."""
    if pa.types.is_nested(column.type):
        spell = partial(json.dumps, ensure_ascii=False, default=str)
        return pa.array([spell(value) if value else None for value in column.to_pylist()], "string")
    if pa.types.is_floating(column.type):
        numbers = column.to_numpy(zero_copy_only=False)
        return pa.array(numbers.astype(str), pa.string(), mask=np.isnan(numbers))
    return column.cast(pa.string())


def _damaged(error: Exception) -> FileError:
    return FileError(f"it is truncated or is no Parquet file ({error}). Copy it again.")
