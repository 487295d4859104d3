"""Compiling the models' kernels on a spare core, while Airflow starts on the other."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tcm.settings import Settings

_USERS = 600


@contextmanager
def warming_up() -> Iterator[None]:
    """It only fills numba's cache, so it is neither waited for nor heard from."""
    with (
        TemporaryDirectory(prefix="tcm-") as scratch,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, scratch],
            env=os.environ | {"TMPDIR": scratch},
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        try:
            yield
        finally:
            process.kill()


def train_on_a_sample(scratch: Path) -> None:
    from tcm.corpus.build import corpus_from_dump
    from tcm.corpus.split import Split
    from tcm.dumps.sample import tag_count_for, write_sample
    from tcm.model.methods import TCM, TCM_PLUS

    settings = Settings(tag_count_over=tag_count_for(_USERS), threads=1)
    write_sample(scratch / "sample", users=_USERS, seed=0)
    split = Split(corpus_from_dump(scratch / "sample", settings), settings)
    # The run needs them in the other order, so the two processes meet in the middle.
    for method in (TCM_PLUS, TCM):
        method.fit(split).rank(split.profiles(split.users), settings.top)


if __name__ == "__main__":
    train_on_a_sample(Path(sys.argv[1]))
