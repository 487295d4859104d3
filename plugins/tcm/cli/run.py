"""Ingest dumps and build a release, through Airflow with no server."""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from tcm.cli.overrides import add_set_option, read_overrides
from tcm.errors import TcmError
from tcm.settings import usable_cores
from tcm.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dumps", nargs="*", type=Path, metavar="DUMP",
        help="a folder of tables; later ones win (default: the inbox and the ledger)",
    )  # fmt: skip
    add_set_option(parser)


def main(arguments: Namespace) -> None:
    from tcm.cli.summary import print_release
    from tcm.pipeline.run import Run
    from tcm.runtime.foreground import foreground
    from tcm.runtime.warm_up import warming_up

    workspace = Workspace(arguments.workspace)
    conf = _checked_request(arguments, workspace)
    may_be_first = not workspace.current.exists() and usable_cores() > 1
    with foreground(workspace) as airflow, warming_up() if may_be_first else nullcontext():
        ingestion = airflow.run("tcm_ingest", conf, keep_going=True)
        # A bad dump in the inbox does not block the good ones.
        if ingestion.error and (arguments.dumps or not ingestion.folder):
            raise TcmError(ingestion.error)
        build = airflow.run("tcm_build", conf)
    if not build.error:
        print_release(Run.open(build.finished()))
    if errors := [outcome.error for outcome in (ingestion, build) if outcome.error]:
        raise TcmError("\n".join(errors))


def _checked_request(arguments: Namespace, workspace: Workspace) -> dict[str, Any]:
    """Mistakes that are plain to see are refused before Airflow starts."""
    _, changes = read_overrides(arguments)
    dumps = [dump.resolve() for dump in arguments.dumps]
    for dump in dumps:
        workspace.check_dump(dump)
    return {"dumps": [str(dump) for dump in dumps], **changes}
