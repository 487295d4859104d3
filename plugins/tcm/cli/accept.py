"""Make the release that was held back current."""

from argparse import ArgumentParser, Namespace

from tcm.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    """It has none: only the latest held release is kept."""


def main(arguments: Namespace) -> None:
    from tcm.pipeline.releases import accept

    print(f"Accepted. Release {accept(Workspace(arguments.workspace)).name} is current.")
