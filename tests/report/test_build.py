import pyarrow.parquet as pq
import pytest

from tcm.corpus.sources import GLOBAL, SOURCES
from tcm.pipeline.manifest import describe, notices
from tests.report.page import MARKUP, text_of


def column(table, name):
    return {row: float(cells[name].replace(",", "")) for row, cells in table.items()}


def shown(figures):
    return pytest.approx(figures, abs=0.000501)


def test_it_leads_with_accuracy_and_every_notice(whole):
    accuracy, summary = whole.run.summary("summarise"), whole.text("summary")
    assert f"tcm-plus, has an F@10 of {accuracy['f10']['tcm-plus']:.3f}" in summary
    assert f"the commonest tags ({accuracy['f10']['popular']:.3f})" in summary
    listed = [text_of(item) for item in whole.section("summary").iter("li")]
    assert listed == notices(describe(whole.run)) != []


def test_accuracy_is_what_the_folds_measured(whole):
    accuracy, methods = whole.run.summary("summarise"), whole.table("accuracy", "Lead")
    assert column(methods, "F@10") == shown(accuracy["f10"])
    assert column(methods, "P@1") == shown(accuracy["p1"])
    lead = accuracy["f10"]["tcm-plus"] - accuracy["f10"]["popular"]
    assert float(methods["popular"]["Lead"].replace("−", "-")) == shown(lead)
    for first, heading, part, key in [
        ("Context", "F@10", "cases", "f10"),
        ("Hidden", "R@10", "tag_bands", "recall"),
        ("Error", "Error", "calibration", "error"),
    ]:
        measured = {name: figures[key] for name, figures in accuracy[part].items()}
        assert column(whole.table("accuracy", first), heading) == shown(measured) != {}


def test_every_source_is_there_with_both_of_its_shares(whole):
    validation, training = whole.run.summary("validate_sources"), whole.run.summary("train")
    sources = whole.table("sources", "Pr(s)")
    assert list(sources) == [source.name for source in SOURCES]
    of_the_paper = {source.name: sources[source.name] for source in SOURCES if source.in_paper}
    assert column(of_the_paper, "Pr(s)") == shown(validation["source_weights"])
    shares = whole.table("sources", "Share")
    assert column(shares, "Share") == shown(training["source_shares"])
    assert shares[GLOBAL]["Characteristic tags"] == " ".join(
        training["characteristic_tags"][GLOBAL]
    )


def test_the_default_models_choices_are_shown(whole):
    tuned, table = whole.run.summary("train")["tuned"], whole.table("sources", "Passes")
    for heading, key in {"Passes": "passes", "F@10": "f10"}.items():
        assert column(table, heading) == shown({name: tuned[name][key] for name in tuned})


def test_overlap_is_a_share_of_the_rows_source(whole):
    overlap = whole.run.summary("validate_sources")["overlap"]
    table = whole.table("sources", "Right")
    assert float(table["UM"]["NT"]) == shown(overlap["UM"]["shared"]["NT"])
    assert float(table["NT"]["UM"]) == shown(overlap["NT"]["shared"]["UM"])


def test_correspondences_are_the_published_ones_in_order(whole):
    published = pq.read_table(whole.run.output("train") / "release" / "correspondences.parquet")
    best = [row for row in published.to_pylist() if row["tag"] == MARKUP][:5]
    heading = "Correspondences, the strongest first"
    assert whole.table("suggestions", heading)[MARKUP][heading] == " ".join(
        f"{row['correspondence']} {row['source']}" for row in best
    )


def test_the_case_study_marks_the_users_own_tags(whole):
    study = whole.run.summary("validate_sources")["case_study"]
    suggested = [each["tag"] for ranked in study["suggestions"].values() for each in ranked]
    marked = whole.section("suggestions").findall(".//*[@class='tag right']")
    assert [*map(text_of, marked)] == [tag for tag in suggested if tag in study["tags"]] != []


def test_the_tree_has_each_tag_under_its_parent(whole):
    def edges(element, parent):
        for child in element:
            if child.get("class") == "tag":
                yield text_of(child, own=True), parent
            elif child.tag == "details" and (name := child.findtext("summary/bdi")):
                yield name, parent
                yield from edges(child, name)
            elif child.tag != "table":
                yield from edges(child, parent)

    tree = pq.read_table(whole.run.output("build_tree") / "release" / "hierarchy.parquet")
    published = zip(tree["tag"].to_pylist(), tree["parent"].to_pylist(), strict=True)
    assert sorted(edges(whole.section("tree"), None)) == sorted(published)


def test_builders_and_recommenders_have_their_figures(whole):
    builders = whole.run.summary("build_tree")["builders"]
    assert column(whole.table("tree", "Builder"), "Ancestor F1") == shown(
        {name: builder["ancestor_f1"] for name, builder in builders.items()}
    )
    case = whole.run.summary("evaluate_recommendation")["cases"]["none"]
    gains = {name: figures["ndcg"] for name, figures in case["methods"].items()}
    assert column(whole.table("recommendation", "text only"), "text only") == shown(
        gains | {"Test users": case["documents"]}
    )


def test_every_row_and_user_is_accounted_for(whole):
    users = whole.table("dumps", "Repeated")["users"]
    assert (users["Read"], users["Kept"], users["Rejected"]) == ("1,501", "1,500", "1")
    assert whole.table("dumps", "First at")["users"]["First at"] == "users-001.jsonl, line 1501"
    steps = whole.run.summary("filter_users")["steps"]
    assert column(whole.table("corpus", "Count"), "Count") == dict(steps)


def test_every_check_and_stage_is_listed(whole):
    manifest = describe(whole.run)
    gates = [manifest["dumps"][0]["gate"], *manifest["stages"].values()]
    checks = [check["name"] for gate in gates for check in gate.get("checks", [])]
    assert [text_of(item) for item in whole.section("gates").iter("li")] == checks
    folds = [manifest["timings"][f"evaluate-{fold}"]["seconds"] for fold in range(2)]
    evaluate = whole.table("run", "Seconds")["evaluate"]
    assert (evaluate["Tasks"], evaluate["Seconds"]) == ("2", f"{sum(folds):.1f}")
    assert set(whole.table("run", "Setting")) == {"tag_count_over", "folds", "known_tree"}


def test_markup_in_tags_and_file_names_stays_text(whole):
    assert MARKUP in whole.text("tree")
    assert "<i>week 1" in whole.text("summary")
    assert "<u>notes.txt" in whole.table("dumps", "File not read")


def test_the_papers_model_on_one_source(descriptions_only):
    page = descriptions_only
    assert "model, tcm, has" in page.text("summary")
    assert "Not measured" in page.text("accuracy")
    assert "has no user messages (UM), neighbour tags (NT)," in page.text("sources")
    assert page.table("sources", "Pr(s)")["UD"]["Pr(s)"] == "1.000"


def test_a_dump_with_tags_only(tags_only):
    assert list(tags_only.table("sources", "Pr(s)")) == ["UT"]
    assert "nothing to sample" in tags_only.text("sources")
    assert "Table 4" not in tags_only.text("suggestions")
    assert tags_only.table("recommendation", "one tag only")["cf"]["one tag only"] == "–"
