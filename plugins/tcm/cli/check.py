"""Say what would be read, rejected and kept of a dump, without a run."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tcm.cli.overrides import add_set_option, read_overrides
from tcm.cli.printing import printable
from tcm.errors import TcmError
from tcm.settings import Settings

_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dumps", nargs="+", type=Path, metavar="DUMP", help="a folder; later ones win, as in a run"
    )
    add_set_option(parser)


def main(arguments: Namespace) -> None:
    from tcm.dumps.ingest import ingest_dump
    from tcm.dumps.report import excess_rejections

    settings, changes = read_overrides(arguments)
    settings = settings.updated(changes)
    with TemporaryDirectory(prefix="tcm-check-") as scratch:
        ingested = [Path(scratch, str(place)) for place in range(len(arguments.dumps))]
        for dump, out in zip(arguments.dumps, ingested, strict=True):
            report = ingest_dump(dump, out, settings, segment=False)
            _print_report(report, out)
            if excess := excess_rejections(report, settings):
                raise TcmError(" ".join(excess))
        _print_filter(ingested, Path(scratch, "merged"), settings)


def _print_report(report: Mapping[str, Any], ingested: Path) -> None:
    import pyarrow.parquet as pq

    _print_section(f"Recognised in {report['dump']}", list(map(_format_line, report["formats"])))
    unknown = [f"{entry['file']}: {entry['reason']}" for entry in report["unrecognised"]]
    _print_section("Not recognised, and not read", unknown[:_SHOWN], report["unrecognised_files"])

    kinds = ("read", "kept", "repeated", "rejected")
    counts = [
        f"{table:<14}" + "".join(f"{rows[kind]:>12,}" for kind in kinds)
        for table, rows in report["tables"].items()
        if rows["read"]
    ]
    _print_section(f"{'Rows':<16}" + "".join(f"{kind:>12}" for kind in kinds), counts)

    reasons = [f"{r['rows']:,} of {r['table']}: {r['reason']}" for r in report["rejections"]]
    _print_section("Reasons for rejection", reasons)
    with pq.ParquetFile(ingested / "rejected.parquet") as rejected:
        batches = islice(rejected.iter_batches(_SHOWN), 1)
        first = [row for batch in batches for row in batch.to_pylist()]
        places = [f"{row['file']} line {row['line']}: {row['reason']}" for row in first]
        _print_section("Rejected rows", places, rejected.metadata.num_rows)


def _format_line(tally: Mapping[str, Any]) -> str:
    others = f" and {tally['files'] - 1:,} more" if tally["files"] > 1 else ""
    rows = "1 row" if tally["rows"] == 1 else f"{tally['rows']:,} rows"
    line = f"{tally['format']}: {rows} in {tally['example']}{others}"
    if tally["skipped"]:
        line += f"; {tally['skipped']:,} empty rows, titles or headers skipped"
    if tally["unused_columns"]:
        line += f"; columns not used: {', '.join(tally['unused_columns'])}"
    return line


def _print_filter(ingested: Sequence[Path], merged: Path, settings: Settings) -> None:
    from tcm.corpus.filter import MERGED_TABLES, apply_filter
    from tcm.database import attach, connect
    from tcm.dumps.merge import merge_dumps

    _print_section("Merging", merge_dumps(ingested, [], merged, settings)["notices"])
    with connect(settings, merged) as connection:
        attach(connection, merged, *MERGED_TABLES)
        funnel = apply_filter(connection, settings)
    steps = [f"{users:>12,} users {condition}" for condition, users in funnel.steps(settings)]
    tags = f"{funnel.kept_tags:>12,} of {funnel.tags:,} tags"
    _print_section(
        "The filter would keep", [*steps, f"{tags}, covering {funnel.coverage:.0%} of occurrences"]
    )


def _print_section(title: str, lines: Sequence[str], total: int = 0) -> None:
    """`lines`, of `total` in all. Names of files and columns cannot steer the terminal."""
    if lines:
        more = [f"and {total - len(lines):,} more"] if total > len(lines) else []
        for line in [title, *(f"  {line}" for line in [*lines, *more]), ""]:
            print(printable(line), flush=True)
