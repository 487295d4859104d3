import pytest

from tcm.dumps.sample import TREE_FILE, write_sample
from tests.runs import TO_TREE, build, stage


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    """The sample, through the last stage of the hierarchy."""
    dump, root = tmp_path_factory.mktemp("dump"), tmp_path_factory.mktemp("workspace")
    write_sample(dump, users=4000, seed=0)
    settings = {"known_tree": str(dump / TREE_FILE), "blocked_tags": ["METAL"]}
    run = build(root, dump, TO_TREE, tag_count_over=30, **settings)
    stage(run, "hierarchy.evaluate_recommendation")
    return run


@pytest.fixture(scope="session")
def sample_workspace(sample_run):
    stage(sample_run, "publish.publish")
    return sample_run.workspace.root
