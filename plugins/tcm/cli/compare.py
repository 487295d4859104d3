"""Compare the methods on the current release's data."""

from argparse import ArgumentParser, Namespace

from tcm.errors import NotFoundError
from tcm.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    """It has none: the settings are the release's."""


def main(arguments: Namespace) -> None:
    from tcm.cli.summary import print_comparison
    from tcm.pipeline.run import Run
    from tcm.runtime.foreground import foreground

    workspace = Workspace(arguments.workspace)
    if not workspace.current.exists():
        raise NotFoundError(f"{workspace.root} has no release yet. Make one with `tcm run DUMP`.")
    with foreground(workspace) as airflow:
        folder = airflow.run("tcm_compare", {}).finished()
    print_comparison(Run.open(folder))
