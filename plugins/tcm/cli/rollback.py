"""Make the previous release current."""

from argparse import ArgumentParser, Namespace

from tcm.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    """It has none: repeat the command to go further back."""


def main(arguments: Namespace) -> None:
    from tcm.pipeline.releases import rollback

    print(f"Rolled back to release {rollback(Workspace(arguments.workspace)).name}.")
