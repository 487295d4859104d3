import pytest

from tcm.dumps.sample import TREE_FILE, write_sample
from tcm.pipeline.hierarchy import evaluate_recommendation
from tcm.settings import Settings
from tests.hierarchy.stages import build_to_tree, publish, run_stages


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    """The sample, through the last stage of the hierarchy."""
    dump = tmp_path_factory.mktemp("dump")
    write_sample(dump, users=4000, seed=0)
    settings = Settings(
        tag_count_over=30, known_tree=str(dump / TREE_FILE), blocked_tags=("METAL",)
    )
    run = build_to_tree(dump, tmp_path_factory.mktemp("run"), settings)
    run_stages(run, evaluate_recommendation)
    return run


@pytest.fixture(scope="session")
def sample_workspace(sample_run, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("workspace")
    publish(sample_run, workspace / "current")
    return workspace
