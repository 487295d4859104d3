"""A release's suggestions or hierarchy as CSV, JSON Lines or SKOS, a batch of rows at a time."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from tcm.database import Connection, attach, connect, query
from tcm.dumps.text import fold_tag
from tcm.errors import TcmError
from tcm.settings import Settings
from tcm.spreadsheet import write_csv
from tcm.workspace import atomic_file

_BATCH_ROWS = 100_000


def export(
    folder: Path,
    settings: Settings,
    table: str,
    form: str,
    output: str | os.PathLike[str] | BinaryIO,
) -> None:
    """Write `table` of the release in `folder` to a binary stream, or to a file in one step."""
    if form not in _WRITERS.get(table, ()):
        offers = "; ".join(f"{name} as {', '.join(forms)}" for name, forms in _WRITERS.items())
        raise TcmError(f"There is no export of {table} as {form}. There are: {offers}.")
    with connect(settings) as connection, _opened(output, folder) as stream:
        attach(connection, folder, table)
        _WRITERS[table][form](connection, table, stream)


def _write_csv(connection: Connection, table: str, stream: BinaryIO) -> None:
    write_csv(connection.sql(query(f"export/{table}_csv")).to_arrow_reader(_BATCH_ROWS), stream)


def _write_jsonl(connection: Connection, table: str, stream: BinaryIO) -> None:
    for batch in connection.sql(query(f"export/{table}_jsonl")).to_arrow_reader(_BATCH_ROWS):
        lines = pa.ListArray.from_arrays([0, len(batch)], batch["json_line"])
        stream.write(pc.binary_join(lines, "\n")[0].as_buffer())
        stream.write(b"\n")


def _write_skos(connection: Connection, table: str, stream: BinaryIO) -> None:
    """Turtle. A concept's name is its folded tag, so it stays the same from release to release."""
    scheme = "<urn:tcm:hierarchy>"
    stream.write(b"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n\n")
    stream.write(f'{scheme} a skos:ConceptScheme ; skos:prefLabel "Tags" .\n'.encode())
    for tag, parent in connection.table(table).select("tag", "parent").fetchall():
        concept, label = _concept(tag), json.dumps(tag, ensure_ascii=False)
        above, upward, downward = (
            (scheme, "topConceptOf", "hasTopConcept")
            if parent is None
            else (_concept(parent), "broader", "narrower")
        )
        stream.write(
            f"\n{concept} a skos:Concept ; skos:prefLabel {label} ;\n"
            f"    skos:inScheme {scheme} ; skos:{upward} {above} .\n"
            f"{above} skos:{downward} {concept} .\n".encode()
        )


def _concept(tag: str) -> str:
    return f"<urn:tcm:tag:{quote(fold_tag(tag), safe='')}>"


@contextmanager
def _opened(output: str | os.PathLike[str] | BinaryIO, release: Path) -> Iterator[BinaryIO]:
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    given = Path(output).expanduser()
    if given.exists() and not given.is_file():  # A pipe or a device cannot be replaced.
        with given.open("wb") as stream:
            yield stream
        return
    file = given.resolve()
    if file.is_relative_to(release.resolve()):
        raise TcmError(f"{output} is inside the release, which must not change. Write elsewhere.")
    if not file.parent.is_dir():
        raise TcmError(f"The folder {file.parent} does not exist. Make it, or write elsewhere.")
    with atomic_file(file) as partial, partial.open("wb") as stream:
        yield stream


_WRITERS = {
    "suggestions": {"csv": _write_csv, "jsonl": _write_jsonl},
    "hierarchy": {"csv": _write_csv, "jsonl": _write_jsonl, "skos": _write_skos},
}
