import pytest

from tcm import storage
from tcm.corpus.build import corpus_from_dump
from tcm.dumps.sample import write_sample
from tcm.errors import GateError, NotFoundError, TcmError
from tcm.pipeline import deletions
from tcm.pipeline.manifest import FORMAT_VERSION, MANIFEST, read_manifest
from tcm.pipeline.releases import accept, history, offer, rollback
from tcm.pipeline.retention import tidy
from tcm.settings import Settings
from tcm.workspace import pin, write_json


@pytest.fixture
def candidate(tmp_path, workspace):
    def make(name, users=1000, f10=0.3, version=FORMAT_VERSION):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        stages = {
            "merge": {"tables": {"users": 2000}},
            "filter_users": {"funnel": {"kept_users": users}},
            "collect_suggestions": {"users": 2000},
            "summarise": {"f10": {"tcm-plus": f10}},
        }
        write_json(folder / MANIFEST, {
            "format_version": version, "release": name, "settings": Settings().as_json(),
            "dumps": [], "deletions": deletions.recorded(workspace), "stages": stages,
        })  # fmt: skip
        return folder

    return make


def current(workspace):
    return read_manifest(workspace.current)["release"]


@pytest.mark.parametrize("smaller", [{"users": 801}, {"f10": 0.2701}])
def test_a_small_loss_is_published(workspace, candidate, smaller):
    offer(workspace, candidate("1"))
    offer(workspace, candidate("2", **smaller))
    assert current(workspace) == "2"


@pytest.mark.parametrize(
    ("smaller", "reason"),
    [({"users": 800}, "fell by 20%, from 1,000 to 800"), ({"f10": 0.27}, "F@10 fell by 10%")],
)
def test_a_large_loss_is_held_until_accepted(workspace, candidate, smaller, reason):
    offer(workspace, candidate("1"))
    with pytest.raises(GateError, match=reason):
        offer(workspace, candidate("2", **smaller))
    assert current(workspace) == "1"
    accept(workspace)
    assert current(workspace) == "2"
    with pytest.raises(NotFoundError, match="nothing to accept"):
        accept(workspace)


def test_a_newer_release_ends_a_hold(workspace, candidate):
    offer(workspace, candidate("1"))
    with pytest.raises(GateError):
        offer(workspace, candidate("2", users=1))
    offer(workspace, candidate("3"))
    assert not workspace.held.exists()


def test_an_old_run_does_not_replace_a_newer_release(workspace, candidate):
    offer(workspace, candidate("2"))
    assert "newer release" in offer(workspace, candidate("1"))
    assert current(workspace) == "2"


def test_publishing_finishes_after_a_crash_just_before_the_swap(workspace, candidate):
    offer(workspace, candidate("1"))
    storage.share(candidate("2"), workspace.releases / "2")
    offer(workspace, candidate("2"))
    assert current(workspace) == "2"


def test_a_release_that_was_rolled_back_stays_so(workspace, candidate):
    for name in "12":
        offer(workspace, candidate(name))
    rollback(workspace)
    assert "rolled back" in offer(workspace, candidate("2"))
    assert current(workspace) == "1"
    offer(workspace, candidate("3"))
    assert rollback(workspace).name == "1"
    with pytest.raises(NotFoundError, match="no earlier release"):
        rollback(workspace)


def test_no_release_that_holds_a_deleted_user_becomes_current(
    workspace, candidate, operator, tmp_path
):
    write_sample(tmp_path / "dump", users=600, seed=0)
    corpus = corpus_from_dump(tmp_path / "dump", Settings(tag_count_over=10))
    for name in "1234":
        storage.save(candidate(name) / "model" / "corpus", corpus)
    for name in "123":
        offer(workspace, tmp_path / name)

    operator.ingest(operator.drop("a", deleted_users="user_id\na stranger\n"))
    assert rollback(workspace).name == "2"

    operator.ingest(operator.drop("b", deleted_users=f"user_id\n{corpus.user_ids.at(7)}\n"))
    with pytest.raises(TcmError, match="deleted since"):
        rollback(workspace)
    with pytest.raises(TcmError, match="deleted since"):
        offer(workspace, tmp_path / "4")
    assert current(workspace) == "2"


def test_retention_spares_the_current_release_and_one_in_use(workspace, candidate):
    for name in "123456":
        offer(workspace, candidate(name))
    for _ in range(3):
        rollback(workspace)
    with pin(workspace.releases / "1" / MANIFEST):
        tidy(workspace, Settings(keep_releases=2))
    assert [release.name for release in history(workspace.releases)] == ["1", "3", "5", "6"]


def test_a_newer_format_is_refused(candidate):
    with pytest.raises(TcmError, match="Upgrade tcm"):
        read_manifest(candidate("1", version=FORMAT_VERSION + 1))
