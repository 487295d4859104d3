import gc
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

import tcm
from tcm.browsing import RECOMMENDERS
from tcm.cli.main import main
from tcm.cli.printing import printable
from tcm.workspace import lock


@pytest.fixture(scope="module")
def release(sample_workspace):
    return tcm.load(sample_workspace)


@pytest.fixture
def command(sample_workspace, capsys):
    def run(*words):
        return main([*words, "--workspace", str(sample_workspace)]), *capsys.readouterr()

    return run


def tags_of(suggestions):
    return [suggestion.tag for suggestion in suggestions]


@pytest.mark.parametrize("method", ["default", "tree"])
@pytest.mark.parametrize(
    ("tags", "text", "expected"),
    [
        (["ＧＵＩＴＡＲ "], "", "Rock"),
        (["川菜", "粤菜"], "", "中餐"),
        ([], "coffee, espresso and lattes", "Coffee"),
        (["Guitar"], "我喜欢摄影，相机和镜头。摄影", "摄影"),
    ],
)
def test_planted_tags_are_recommended(release, method, tags, text, expected):
    assert expected in tags_of(release.recommend(tags, text, 5, method).suggestions)


@pytest.mark.parametrize("method", RECOMMENDERS)
def test_entered_and_blocked_tags_are_never_recommended(release, method):
    found = release.recommend(["rock"], "rock metal riffs Metallica 音乐", 100, method).suggestions
    assert "音乐" in tags_of(found)
    assert not {"Rock", "Metal"} & {*tags_of(found)}
    assert found == sorted(found, key=lambda suggestion: -suggestion.score)
    assert 0 < found[-1].score <= found[0].score <= 1


def test_the_tree_names_the_tag_behind_a_recommendation(release):
    first = release.recommend("Guitar", method="tree").suggestions[0]
    assert [(part.source, part.correspondence) for part in first.evidence] == [("tag", "Guitar")]
    assert first.evidence[0].contribution == pytest.approx(first.score)


@pytest.mark.parametrize(
    ("tags", "text"), [([], ""), ([" "], "\n"), ([], "qwzx ?"), (["qwzx"], "")]
)
def test_nothing_usable_gets_no_tags_and_a_reason(release, tags, text):
    answer = release.recommend(tags, text)
    assert answer.suggestions == []
    assert answer.reason


def test_an_unknown_tag_gets_the_nearest_known_ones(release):
    answer = release.recommend(["gitar", "茶"])
    assert answer.unknown_tags["gitar"][0] == "Guitar"
    assert answer.suggestions == release.recommend(["茶"]).suggestions
    for ask in (release.explain, release.tree):
        with pytest.raises(tcm.NotFoundError, match="nearest are: Guitar"):
            ask("gitar")


@pytest.mark.parametrize("asked", [{"top": 0}, {"method": "best"}, {"tags": ["a"] * 101}])
def test_a_request_past_the_limits_is_refused(release, asked):
    with pytest.raises(tcm.TcmError, match=r"must be|at most"):
        release.recommend(text="rock", **asked)


def test_a_tag_is_explained(release):
    explanation = release.explain("guitar")
    assert explanation.path == ["音乐", "Rock", "Guitar"]
    assert {"吉他", "guitars"} & {found.correspondence for found in explanation.correspondences}
    assert "Rock" in tags_of(explanation.similar[:2])
    assert "Metal" not in tags_of(explanation.similar)


@pytest.mark.parametrize("method", [None, "heymann"])
def test_a_tree_comes_depth_first(release, method):
    nodes, path = release.tree(method=method), [None]
    assert sorted(node.rank for node in nodes) == list(range(1, len(nodes) + 1))
    for node in nodes:
        assert node.parent == path[node.depth - 1]
        path[node.depth :] = [node.tag]


def test_threads_get_the_same_answers_after_the_files_are_gone(sample_workspace, release, tmp_path):
    shutil.copytree(sample_workspace / "current", tmp_path / "current")
    orphan = tcm.load(tmp_path)
    shutil.rmtree(tmp_path / "current")

    def ask(source):
        return source.recommend(["rock", "gitar"], "coffee"), source.explain("茶"), source.tree()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, [orphan] * 8)) == [ask(release)] * 8


def test_a_release_that_is_let_go_can_be_removed_at_once(sample_workspace, tmp_path):
    shutil.copytree(sample_workspace / "current", tmp_path / "current")
    manifest = tmp_path / "current" / "manifest.json"
    gc.disable()  # A server may go for long without a full collection.
    try:
        opened = tcm.load(tmp_path)
        assert opened.recommend(["rock"], "coffee", method="model").suggestions
        with pytest.raises(BlockingIOError):
            lock(manifest, wait=False)
        del opened
        lock(manifest, wait=False).close()
    finally:
        gc.enable()


def test_the_commands_print_what_python_returns(command, release):
    printed = command("recommend", "--tag", "Rock", "--text", "爵士乐", "--json")[1]
    assert json.loads(printed) == asdict(release.recommend(["Rock"], "爵士乐"))
    assert json.loads(command("explain", "茶", "--json")[1]) == asdict(release.explain("茶"))
    assert json.loads(command("tree", "--json")[1]) == [*map(asdict, release.tree())]
    assert len(command("export", "hierarchy")[1].splitlines()) == len(release.tree()) + 1


def test_the_commands_print_for_people(command):
    drawn = [line.split(" (")[0] for line in command("tree", "rock")[1].splitlines()]
    assert drawn in (
        ["音乐", "└─ Rock", "   ├─ Guitar", "   └─ Metal"],
        ["音乐", "└─ Rock", "   ├─ Metal", "   └─ Guitar"],
    )
    assert "─" not in command("tree", "--depth", "1")[1]
    assert command("explain", "Guitar")[1].startswith("音乐 > Rock > Guitar")
    assert command("recommend")[1:] == (
        "",
        "There is nothing to go on. Enter a tag or some text.\n",
    )
    assert command("explain", "gitar")[0] == 1


def test_the_ending_of_the_output_chooses_the_format(command, tmp_path):
    command("export", "hierarchy", "--output", str(tmp_path / "tags.ttl"))
    assert (tmp_path / "tags.ttl").read_text("utf-8").startswith("@prefix skos:")


def test_control_characters_are_shown_and_not_obeyed():
    assert printable("\x1b[2J音乐\n") == r"\x1b[2J音乐\n"
