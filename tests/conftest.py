import os

import pytest
from hypothesis import settings

from benchmarks.datasets import REAL_DATA

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets, which the repository does not hold."""
    if not (REAL_DATA / "citeulike").is_dir():
        reason = f"no real datasets in {REAL_DATA}; set TCM_DATA"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return REAL_DATA
