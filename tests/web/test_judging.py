import csv
from contextlib import closing

import pytest

from tcm.web.judging.rating import METHODS
from tests.web.awkward import FORMULA_TAG

pytestmark = [
    pytest.mark.airflow,
    pytest.mark.xdist_group("web"),
    pytest.mark.usefixtures("no_judgements"),
]


def begin(api, study, **body):
    return api.post(f"judge/{study}", json=body).raise_for_status().json()


def exported(api, study):
    response = api.get("judge/export", params={"study": study}).raise_for_status()
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def test_there_are_no_results_until_somebody_judges(api):
    begin(api, "rating")
    assert api.get("judge/results").json() == {"rating": [], "picking": []}
    assert exported(api, "rating") == exported(api, "picking") == []


def test_rating_hides_the_methods_and_exports_them(api, release, workspace):
    text = "guitar espresso 摄影 private-words"
    trial = begin(api, "rating", text=text)
    assert set(trial) == {"trial", "subject", "tags"}
    by_method = {m: [s.tag for s in release.recommend([], text, 5, m).suggestions] for m in METHODS}
    assert sorted(trial["tags"]) == sorted(set().union(*by_method.values()))

    ratings = {tag: 5 if tag in by_method["default"] else 1 for tag in trial["tags"]}
    api.post(f"judge/rating/{trial['trial']}", json={"ratings": ratings}).raise_for_status()
    results = {each["method"]: each for each in api.get("judge/results").json()["rating"]}
    assert results["default"] == {"method": "default", "judgements": 1, "ndcg": 1}
    rows = exported(api, "rating")
    assert {row["judge"] for row in rows} == {"ada"}
    tags = {m: [r["tag"] for r in rows if r["method"] == m and r["tag"]] for m in METHODS}
    safe = {FORMULA_TAG: f"'{FORMULA_TAG}"}
    assert tags == {m: [safe.get(tag, tag) for tag in by_method[m]] for m in METHODS}
    assert FORMULA_TAG in trial["tags"]
    assert not any("private-words" in f.read_text() for f in workspace.judgements.rglob("*.json"))


def test_a_trial_is_answered_whole_once_and_by_its_judge(api, site):
    trial = begin(api, "rating")
    path, whole = f"judge/rating/{trial['trial']}", {"ratings": dict.fromkeys(trial["tags"], 3)}
    with closing(site.client("bo")) as other:
        assert other.post(f"/tcm/api/{path}", json=whole).status_code == 404
    assert api.post(path, json={"ratings": {}}).status_code == 422
    assert api.post(path, json={"ratings": dict.fromkeys(trial["tags"], 6)}).status_code == 422
    assert [api.post(path, json=whole).status_code for _ in range(2)] == [204, 404]


def test_the_three_views_offer_the_same_tags_and_do_not_name_the_tree(api):
    trials = []
    for _ in range(3):
        trials.append(trial := begin(api, "picking", text="喜欢摄影"))
        clicks = [{"tag": n["tag"], "seconds": s} for s, n in enumerate(trial["tags"][:3], 1)]
        api.post(f"judge/picking/{trial['trial']}", json={"clicks": clicks}).raise_for_status()
    assert sorted(trial["layout"] for trial in trials) == ["cloud", "tree", "tree"]
    assert "heymann" not in str(trials)
    (offered,) = {frozenset(node["tag"] for node in trial["tags"]) for trial in trials}
    assert len(offered) == 15
    rows = exported(api, "picking")
    assert sorted(row["view"] for row in rows) == ["cloud", "heymann", "tree"]
    assert {row["completion_seconds"] for row in rows} == {"3"}


@pytest.mark.parametrize("study", ["rating", "picking"])
def test_a_text_with_no_known_word_is_refused(api, study):
    response = api.post(f"judge/{study}", json={"text": "qqqq zzzz"})
    assert response.status_code == 422
    assert "Try another" in response.json()["detail"]
