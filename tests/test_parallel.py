import os
import shutil
import subprocess
import sys
from pathlib import Path

import tcm
from tcm.parallel import streamed

RANK = """
import numpy as np
from tcm.model.dense import best
print(best(np.array([[1, 3, 2]], "f4"), 1).tags.item())
"""


def test_a_cached_kernel_follows_an_edit_to_what_it_inlines(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(tcm.__file__).parent, tmp_path / "tcm", ignore=ignored)

    def best_column():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return int(subprocess.check_output([sys.executable, "-c", RANK], env=environment))

    assert best_column() == 1
    helper = package / "inlined" / "best.py"
    helper.write_text(helper.read_text().replace("= item, score", "= item + 10, score"))
    assert best_column() == 11


def test_streamed_work_keeps_its_order_and_runs_little_ahead():
    begun = []
    for taken, result in enumerate(streamed(lambda n: begun.append(n) or n, range(100), 2)):
        assert result == taken
        assert len(begun) <= taken + 5
