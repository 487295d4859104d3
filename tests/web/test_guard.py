from contextlib import closing

import pytest

pytestmark = [pytest.mark.airflow, pytest.mark.xdist_group("web")]

_FILES = ("", "tree", "static/main.js", "reports/current.html", "api/openapi.json")


@pytest.fixture(scope="module")
def routes(api):
    paths = api.get("openapi.json").json()["paths"]
    described = [(method, f"/tcm{path}") for path in paths for method in paths[path]]
    return [*described, *(("get", f"/tcm/{file}") for file in _FILES), ("get", "/tcm/nowhere")]


def statuses(client, routes):
    return {client.request(method, path).status_code for method, path in routes}


def test_every_route_needs_a_login(stranger, routes):
    assert statuses(stranger, routes) == {401}
    stranger.headers["Authorization"] = "Bearer not-a-token"
    assert statuses(stranger, routes) == {403}


def test_every_route_needs_permission_to_read_the_build(site, routes):
    with closing(site.client("outsider")) as outsider:
        assert outsider.get("/ui/auth/me").is_success
        assert statuses(outsider, routes) == {403}


def test_a_write_by_cookie_needs_a_header_that_another_site_cannot_add(api, stranger):
    stranger.cookies["_token"] = api.headers["Authorization"].removeprefix("Bearer ")
    assert stranger.get("/tcm/api/ping").status_code == 204
    assert stranger.post("/tcm/api/judge/rating", json={}).status_code == 403
    ours = {"X-Requested-With": "tcm"}
    assert stranger.post("/tcm/api/judge/rating", json={}, headers=ours).status_code == 200

    preflight = {"Origin": "http://other.invalid", "Access-Control-Request-Method": "POST"}
    response = stranger.options("/tcm/api/judge/rating", headers=preflight)
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("file", _FILES)
def test_a_browser_may_load_nothing_from_elsewhere_and_run_nothing_inline(api, site, file):
    response = api.get(f"{site.address}/tcm/{file}").raise_for_status()
    rules = dict(
        rule.split(" ", 1) for rule in response.headers["Content-Security-Policy"].split("; ")
    )
    assert rules["default-src"] == "'none'"
    assert rules.get("script-src", "'self'") == rules["frame-ancestors"] == "'self'"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
