import pytest

from tcm.web.report.claims import judge


def test_methods_are_listed_best_first_and_then_those_left_out(comparison):
    summary = comparison.run.summary("summarise_comparison")
    table = comparison.table("methods", "F@10")
    assert list(table) == [method["name"] for method in summary["methods"] + summary["left_out"]]
    for method in summary["methods"]:
        assert table[method["name"]]["F@10"] == f"{method['f']:.3f}"
    assert table["tcm-um"]["P@1"] == "left out: the data has no user messages"
    assert f"{summary['methods'][0]['name']} has the highest F@10" in comparison.text("summary")


def test_a_cell_is_its_row_minus_its_column(comparison):
    pairs = comparison.run.summary("summarise_comparison")["pairs"]
    widest = max(pairs, key=lambda pair: pair["difference"])
    matrix = comparison.table("significance", "popular")
    assert matrix[widest["better"]][widest["worse"]] == f"+{widest['difference']:.3f}"
    assert matrix[widest["worse"]][widest["better"]] == f"−{widest['difference']:.3f}"
    shaded = comparison.section("significance").findall(".//td[@class='ahead']")
    assert len(shaded) == sum(pair["significant"] for pair in pairs)


def test_tuned_settings_are_shown_for_each_fold(comparison):
    methods = comparison.run.summary("summarise_comparison")["methods"]
    choices = next(method["tuned"] for method in methods if method["name"] == "knn")
    row = comparison.table("tuning", "Setting")["knn"]
    assert [row["0"], row["1"]] == [str(choice[row["Setting"]]) for choice in choices]


def test_with_no_baseline_no_claim_is_tested(bare_comparison):
    assert {row["Here"] for row in bare_comparison.table("claims", "Here").values()} == {
        "not tested"
    }


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ([("tcm", "knn", True), ("tcm", "netstm", True)], "holds"),
        ([("tcm", "knn", True), ("tcm", "netstm", False)], "undecided"),
        ([("tcm", "knn", True), ("netstm", "tcm", False)], "undecided"),
        ([("tcm", "knn", False), ("netstm", "tcm", True)], "does not hold"),
        ([("tcm", "popular", True), ("knn", "netstm", True)], "not tested"),
    ],
)
def test_the_claim_that_tcm_beats_the_baselines(pairs, verdict):
    tests = [dict(zip(("better", "worse", "significant"), pair, strict=True)) for pair in pairs]
    assert judge(tests)[0].verdict == verdict
