import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets, which the repository does not hold."""
    folder = Path(os.environ.get("TCM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / "citeulike").is_dir():
        reason = f"no real datasets in {folder}; set TCM_DATA"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return folder
