import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tcm.pipeline.manifest import MANIFEST
from tcm.resources import PLUGINS
from tcm.storage import share
from tcm.web.bodies import MOST_BYTES, MOST_QUERIES
from tcm.workspace import point, remove_folder, write_json
from tests.web.awkward import AWKWARD_ID, MARKUP_TAG

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("web")]

PROFILE = {
    "description": "guitar 摄影",
    "messages": ["espresso <b>beans</b>"],
    "follows": ["1000000001", "nobody"],
    "followers": ["1000000002"],
    "tags": ["Travel", "Travle"],
}


def answer(response):
    assert response.status_code == 200, response.text
    return response.json()


def test_suggest_answers_as_the_library_does(api, release):
    found = answer(api.post("suggest", json=PROFILE | {"top": 4}))
    assert found == asdict(release.suggest(**PROFILE, top=4))
    assert len(found["suggestions"]) == 4
    assert found["unknown_ids"] == ["nobody"]
    assert list(found["unknown_tags"]) == ["Travle"]


def test_ids_may_be_numbers(api):
    by_number, by_text = (api.post("suggest", json={"user": u}) for u in (1000000001, "1000000001"))
    assert answer(by_number) == answer(by_text)


def test_a_batch_and_a_user_get_the_published_rows(api, release):
    published = {}
    for row in pq.read_table(release.folder / "suggestions.parquet").to_pylist():
        del row["rank"]
        published.setdefault(row.pop("user_id"), []).append(row)
    users = list(published)[:MOST_QUERIES]
    batch = answer(api.post("suggest/batch", json={"queries": [{"user": u} for u in users]}))
    assert [each["suggestions"] for each in batch["answers"]] == [published[u] for u in users]

    user = answer(api.get("user", params={"id": AWKWARD_ID}))
    assert user["suggestions"] == published[AWKWARD_ID]
    assert MARKUP_TAG in user["tags"]


def test_recommend_tag_and_tree_answer_as_the_library_does(api, release):
    asked = {"tags": ["Travel"], "text": "guitar", "top": 3, "method": "tree"}
    assert answer(api.post("recommend", json=asked)) == asdict(release.recommend(**asked))
    tag = answer(api.get("tag", params={"name": MARKUP_TAG}))
    assert tag == asdict(release.explain(MARKUP_TAG))
    for query in ({}, {"tag": "travel", "method": "heymann"}):
        assert answer(api.get("tree", params=query)) == list(map(asdict, release.tree(**query)))


def test_an_empty_profile_is_told_why_it_gets_nothing(api):
    found = answer(api.post("suggest", json={}))
    assert found["suggestions"] == []
    assert "nothing to go on" in found["reason"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("suggest", {"user": "nobody"}, 404, "no user 'nobody'"),
        ("suggest", {"top": 101}, 422, "top: Input should be less than or equal to 100"),
        ("suggest", {"top": float("nan")}, 422, "top"),
        ("suggest", {"tags": "Travel"}, 422, "tags: Input should be a valid list"),
        ("suggest", {"tags": ["\ud800"]}, 422, "tags.0"),
        ("suggest", {"\ud800": 1}, 422, "body"),
        ("suggest", {"posts": []}, 422, "posts: Extra inputs"),
        ("suggest", {"description": "x" * MOST_BYTES}, 413, "1,000,000 bytes"),
        ("suggest/batch", {"queries": [{}] * (MOST_QUERIES + 1)}, 422, "at most 100 items"),
        ("recommend", {"method": "magic"}, 422, "'default'"),
    ],
)
def test_a_bad_request_gets_a_clear_refusal(api, path, body, status, words):
    headers = {"Content-Type": "application/json"}
    response = api.post(path, content=json.dumps(body), headers=headers)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_half_a_character_in_text_is_no_server_error(api):
    headers = {"Content-Type": "application/json"}
    for path, field in (
        ("suggest", "description"),
        ("recommend", "text"),
        ("judge/rating", "text"),
    ):
        body = json.dumps({field: "guitar \ud83d"})
        assert api.post(path, content=body, headers=headers).status_code in (200, 422)


def test_the_size_limit_holds_for_a_body_of_unstated_length(api):
    assert api.post("suggest", content=iter([b" " * (MOST_BYTES + 1)])).status_code == 413


def test_a_form_is_told_to_send_json(api):
    response = api.post("suggest", data={"description": "guitar"})
    assert response.status_code == 415
    assert "application/json" in response.json()["detail"]


def test_an_unknown_tag_names_the_nearest(api):
    response = api.get("tag", params={"name": "Travle"})
    assert response.status_code == 404
    assert "Travel" in response.json()["detail"]


def test_before_the_first_release_it_says_what_to_do(api, no_release):
    response = api.post("suggest", json=PROFILE)
    assert response.status_code == 409
    assert "tcm run" in response.json()["detail"]


@pytest.fixture
def successor(workspace, release, request):
    """Makes a copy of the release, with changes to its manifest."""
    folder = workspace.releases / f"{release.folder.name}-{request.node.name}"

    def make(**changes):
        share(release.folder, folder)
        write_json(folder / MANIFEST, release.manifest | {"release": folder.name} | changes)
        return folder

    yield make
    point(workspace.current, release.folder)
    remove_folder(folder)


def test_a_new_release_is_picked_up_with_no_failed_request(api, workspace, release, successor):
    best = release.suggest(**PROFILE).suggestions[0].tag
    folder = successor(settings=release.manifest["settings"] | {"blocked_tags": [best]})

    def ask(turn):
        if turn == 20:
            point(workspace.current, folder)
        return answer(api.post("suggest", json=PROFILE))["suggestions"][0]["tag"]

    with ThreadPoolExecutor(4) as pool:
        firsts = list(pool.map(ask, range(40)))
    assert firsts[0] == best != ask(40)
    assert answer(api.get("release"))["release"] == folder.name
    kept = [each["release"] for each in answer(api.get("releases"))]
    assert kept == [release.folder.name, folder.name]


def test_a_release_of_a_newer_format_asks_for_an_upgrade(api, workspace, successor):
    point(workspace.current, successor(format_version=99))
    response = api.get("tree")
    assert response.status_code == 409
    assert "Upgrade tcm" in response.json()["detail"]


def test_schemathesis_finds_no_server_error(api, tmp_path):
    command = [
        Path(sys.executable).with_name("schemathesis"), "run", f"{api.base_url}openapi.json",
        "--header", f"Authorization: {api.headers['Authorization']}",
        "--checks", "not_a_server_error,status_code_conformance,response_schema_conformance",
        "--phases", "examples,coverage,fuzzing", "--max-examples", "15", "--seed", "0",
    ]  # fmt: skip
    environment = os.environ | {"NO_PROXY": api.base_url.host}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Tested: 15" in result.stdout


def test_the_plugin_file_imports_nothing_of_the_package(tmp_path):
    script = "import sys, tcm_plugin; sys.exit('tcm' in sys.modules)"
    environment = os.environ | {"AIRFLOW_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=PLUGINS, env=environment, check=True)
