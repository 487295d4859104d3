"""Each page, in Chromium, inside Airflow's UI, after its real login."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.awkward import AWKWARD_ID, MARKUP_TAG

pytestmark = [pytest.mark.airflow, pytest.mark.browser, pytest.mark.xdist_group("web")]

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def log_in(browser, site, path):
    page = browser.new_page(base_url=site.address)
    page.set_default_timeout(60_000)
    page.goto(path)
    page.locator("[name=username]").fill("ada")
    page.locator("[name=password]").fill(site.password)
    page.keyboard.press("Enter")
    return page


@pytest.fixture(scope="module")
def airflow(browser, site):
    page = log_in(browser, site, "/")
    page.get_by_role("link", name="Tags").click()
    expect(page.frame_locator("iframe").locator("main")).to_have_attribute("aria-busy", "false")
    return page


@pytest.fixture
def visit(airflow, site):
    """Opens a page by its tab. A script error, a blocked load or a foreign one fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda note: "Content Security" in note.text and faults.append(note.text),
        "request": lambda sent: (
            sent.url.startswith((site.address, "blob:")) or faults.append(sent.url)
        ),
    }
    for event, listener in listeners.items():
        airflow.on(event, listener)

    def open_tab(name):
        frame = airflow.locator("iframe").element_handle().content_frame()
        with frame.expect_navigation():
            frame.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(frame.locator("main")).to_have_attribute("aria-busy", "false")
        return frame

    yield open_tab
    for event, listener in listeners.items():
        airflow.remove_listener(event, listener)
    assert faults == []


def listed(frame, title):
    return frame.locator("section", has=frame.get_by_role("heading", name=title)).locator("li > a")


def names(answer):
    assert answer.suggestions
    return [suggestion.tag for suggestion in answer.suggestions]


def test_overview_shows_accuracy_gates_trend_and_the_report(visit, release):
    frame = visit("Overview")
    f10 = f"{release.manifest['stages']['summarise']['f10']['tcm']:.3f}"
    expect(frame.locator(".tile", has_text="F@10")).to_contain_text(f10)
    expect(frame.get_by_role("img", name=f"F@10 by release: {f10}")).to_be_visible()
    frame.locator("summary", has_text="Tree").click()
    check = release.manifest["stages"]["gate_tree"]["checks"][0]["name"]
    expect(frame.get_by_text(check)).to_be_visible()
    frame.get_by_role("link", name="Full report").click()
    expect(frame.frame_locator("iframe").locator("body")).to_contain_text(f10)


def test_the_theme_follows_airflow(visit, airflow):
    root = visit("User").locator("html")
    for scheme in ("dark", "light"):
        airflow.emulate_media(color_scheme=scheme)
        expect(root).to_have_css("color-scheme", scheme)


def test_the_tree_is_searched_folded_and_walked(visit, airflow, release):
    frame, nodes = visit("Tree"), release.tree()
    rows, title = frame.get_by_role("treeitem"), frame.get_by_role("heading", level=1)
    frame.get_by_role("button", name="Collapse all").click()
    expect(rows).to_have_count(sum(node.depth == 1 for node in nodes))

    deepest = release.explain(max(nodes, key=lambda node: node.depth).tag)
    frame.get_by_role("searchbox").fill(deepest.tag.upper())
    airflow.keyboard.press("Enter")
    expect(title).to_have_text(deepest.tag)
    expect(frame.get_by_label("Path").get_by_role("link")).to_have_text(deepest.path[:-1])
    expect(frame.locator(".correspondences li")).to_have_count(len(deepest.correspondences))
    airflow.keyboard.press("ArrowLeft")
    expect(title).to_have_text(deepest.path[-2])

    similar = release.explain(deepest.path[-2]).similar[0].tag
    frame.get_by_role("article").get_by_role("link", name=similar, exact=True).last.click()
    expect(frame.get_by_role("treeitem", selected=True)).to_have_accessible_name(similar)
    airflow.reload()
    expect(airflow.frame_locator("iframe").get_by_role("heading", level=1)).to_have_text(similar)


def test_a_tree_of_5000_tags_draws_only_the_rows_in_view(visit, airflow):
    nodes = [
        {"tag": f"t{n}", "parent": f"t{n - n % 10}" if n % 10 else None, "depth": 1 + (n % 10 > 0)}
        | {"rank": n + 1, "users": 1}
        for n in range(5000)
    ]
    airflow.route(re.compile("api/tree"), lambda route: route.fulfill(json=nodes), times=1)
    frame = visit("Tree")
    rows, size = frame.get_by_role("treeitem"), "row => parseFloat(getComputedStyle(row).fontSize)"
    frame.get_by_role("button", name="Expand all").click()
    largest = rows.first.locator(".sized").evaluate(size)
    frame.get_by_role("tree").press("End")
    expect(rows.last).to_have_accessible_name("t4999")
    expect(rows.last).to_be_in_viewport()
    assert rows.count() < 60
    assert rows.last.locator(".sized").evaluate(size) < largest
    frame.get_by_role("searchbox").fill("t4321")
    expect(rows.locator(".sized")).to_have_text(["t4320", "t4321"])


def test_a_user_is_looked_up_and_markup_stays_text(visit, release):
    frame = visit("User")
    box = frame.get_by_label("User id")
    box.fill("<i>nobody</i>")
    box.press("Enter")
    expect(frame.get_by_role("alert")).to_contain_text("no user '<i>nobody</i>'")
    box.fill(AWKWARD_ID)
    box.press("Enter")
    expect(frame.get_by_role("heading", name=f"User {AWKWARD_ID}")).to_be_visible()
    answer = release.suggest(AWKWARD_ID)
    expect(listed(frame, "Suggestions")).to_have_text(names(answer))
    best = answer.suggestions[0]
    expect(frame.locator(".ranked li").first).to_contain_text(f"{best.score:.3f}")
    expect(frame.locator(".evidence").first).to_contain_text(best.evidence[0].correspondence)

    frame.get_by_role("link", name=MARKUP_TAG).click()
    expect(frame.get_by_role("heading", level=1)).to_have_text(MARKUP_TAG)
    expect(frame.locator("img")).to_have_count(0)


def test_try_it_follows_the_typing(visit, release):
    frame = visit("Try it")
    frame.get_by_label("Description").fill("喜欢摄影")
    expect(listed(frame, "Suggestions")).to_have_text(
        names(release.suggest(description="喜欢摄影"))
    )
    frame.get_by_label("Description").clear()
    frame.get_by_label("Posts").fill("espresso\n<script>guitar</script>")
    frame.get_by_label("Tags so far").fill("音乐，Travle")
    posts, tags = ["espresso", "<script>guitar</script>"], ["音乐", "Travle"]
    suggested = release.suggest(messages=posts, tags=tags)
    expect(listed(frame, "Suggestions")).to_have_text(names(suggested))
    recommended = release.recommend(tags, "\n".join(posts))
    expect(listed(frame, "Recommendations")).to_have_text(names(recommended))
    expect(frame.get_by_text("“Travle” is not a known tag").first).to_contain_text("Travel")


def test_tags_are_rated_by_keyboard_and_exported(visit, airflow, no_judgements):
    frame = visit("Judge")
    expect(frame.get_by_text("No judgements yet")).to_have_count(2)
    frame.get_by_label("A text of your own").fill("喜欢摄影")
    frame.get_by_role("button", name="Start").first.click()
    save = frame.get_by_role("button", name="Save")
    expect(save).to_be_disabled()
    airflow.keyboard.type("4" * frame.get_by_role("radiogroup").count())
    save.click()
    expect(frame.get_by_text("1 judgement saved")).to_be_visible()
    expect(frame.get_by_role("row", name="Default recommender")).to_contain_text("1.000")
    with airflow.expect_download() as download:
        frame.get_by_role("link", name="Export CSV").click()
    assert '"ada"' in download.value.path().read_text("utf-8")


def test_three_of_fifteen_tags_are_picked_in_each_view(visit, no_judgements):
    frame = visit("Judge")
    frame.get_by_role("button", name="Start").last.click()
    tags = frame.locator(".picks button")
    for done in range(1, 4):
        expect(tags).to_have_count(15)
        for place in (0, 1, 2, 3, 0, 4):  # The fourth click is one too many, and does nothing.
            tags.nth(place).click()
        expect(frame.get_by_role("button", pressed=True)).to_have_count(3)
        frame.get_by_role("button", name="Save").click()
        expect(frame.get_by_text(re.compile(f"{done} judgements? saved"))).to_be_visible()
    frame.get_by_role("button", name="Finish").click()
    expect(frame.locator("td:first-child")).to_have_text(["Cloud", "Heymann tree", "Our tree"])
    expect(frame.locator("td:last-child")).to_have_text(["1.00"] * 3)


def test_before_the_first_release_each_page_says_what_to_do(visit, no_release):
    for name in ("Overview", "Tree", "User", "Try it", "Judge"):
        expect(visit(name).locator("main")).to_contain_text("_SUCCESS")


def test_a_shared_link_leads_through_the_login_to_its_tag(browser, site):
    page = log_in(browser, site, "/tcm/tree?tag=摄影")
    expect(page.get_by_role("heading", name="摄影", level=1)).to_be_visible()
