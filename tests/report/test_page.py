"""What holds for every report."""

import re
import shutil

import matplotlib
import pytest
from playwright.sync_api import sync_playwright

from tests.report.page import Page


def test_it_loads_nothing_and_each_reference_leads_to_one_element(any_page):
    elements = list(any_page.root.iter())
    ids = [element.get("id") for element in elements if element.get("id")]
    links = [
        value
        for element in elements
        for name, value in element.items()
        if name in ("href", "xlink:href", "src")
    ]
    assert len(ids) == len(set(ids))
    assert {*links, *re.findall(r"url\((.*?)\)", any_page.html)} <= {f"#{name}" for name in ids}
    assert not any_page.root.findall(".//script")
    assert "://" not in any_page.html


def test_no_figure_is_missing(any_page):
    assert not re.findall(r"\b(?:nan|inf|None)\b", " ".join(any_page.root.itertext()))


def test_each_row_fills_its_table(any_page):
    for table in any_page.root.iter("table"):
        if table.find(".//*[@rowspan]") is None:
            widths = {sum(int(cell.get("colspan", 1)) for cell in row) for row in table.iter("tr")}
            assert len(widths) == 1


def test_a_rerun_gives_the_same_bytes_whatever_matplotlib_is_set_to(whole):
    with matplotlib.rc_context({"lines.linewidth": 9, "svg.fonttype": "path"}):
        assert Page(whole.run).html == whole.html


def test_charts_keep_their_text_as_text(whole):
    labels = {text.text for chart in whole.root.iter("svg") for text in chart.iter("text")}
    assert {"precision", "tcm-plus", "log-likelihood", "mean score", "NDCG"} <= labels


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_phone_in_dark_mode_without_scripts_can_read_it(whole):
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 390, "height": 800}, color_scheme="dark", java_script_enabled=False
        )
        tab.goto(whole.file.as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") == 390

        ink = tab.locator("h1").evaluate("heading => getComputedStyle(heading).color")
        assert min(map(int, re.findall(r"\d+", ink))) > 200
        assert tab.locator("svg text").first.evaluate("text => getComputedStyle(text).fill") == ink

        branch = tab.locator(".tree details").first
        child = branch.locator(".tag").first
        assert child.is_visible()
        branch.locator("summary").first.click()
        assert not child.is_visible()
