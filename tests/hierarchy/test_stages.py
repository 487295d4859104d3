from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from tcm.pipeline.hierarchy import build_tree
from tests.runs import TO_TREE, build


def rebuilt(run, out, **changes):
    summary = build_tree(replace(run, settings=replace(run.settings, **changes)), out)
    return summary, pq.read_table(out / "release" / "hierarchy.parquet")


def published(run):
    return pq.read_table(run.output("build_tree") / "release" / "hierarchy.parquet")


def test_the_published_tree_holds_each_kept_tag_once(sample_run):
    rows = published(sample_run).to_pylist()
    kept = pq.read_table(sample_run.output("filter_users") / "kept_tags.parquet").to_pylist()
    assert sorted((row["tag"], row["users"]) for row in rows) == sorted(
        (tag["name"], tag["crawl_users"]) for tag in kept
    )
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    depths = {None: 0} | {row["tag"]: row["depth"] for row in rows}
    assert all(row["depth"] == depths[row["parent"]] + 1 for row in rows)


def test_the_known_tree_scores_every_builder_and_shapes_nothing(sample_run, tmp_path):
    builders = sample_run.summary("build_tree")["builders"]
    assert builders["auto"]["ancestor_f1"] > 0.9 > builders["heymann"]["ancestor_f1"] > 0
    summary, table = rebuilt(sample_run, tmp_path, known_tree="", threads=3)
    assert "ancestor_f1" not in summary
    assert table == published(sample_run)


def test_a_known_tree_of_other_tags_is_pointed_out(sample_run, tmp_path):
    (tmp_path / "tree.csv").write_text("tag,parent\noak,tree\n")
    summary, _ = rebuilt(sample_run, tmp_path, known_tree=str(tmp_path / "tree.csv"))
    assert "holds 0 of the kept tags" in summary["notices"][0]


@pytest.mark.parametrize("method", ["least-cost", "correspondences", "heymann", "subsumption"])
def test_settings_choose_the_builder_and_the_ranking(sample_run, tmp_path, method):
    summary, table = rebuilt(sample_run, tmp_path, tree_method=method, tag_ranking="learned")
    assert table["parent"].null_count == summary["builders"][method]["top_level"]
    assert table == table.sort_by([("learned", "descending")])


def test_the_default_tree_of_real_genres(real_data, tmp_path):
    settings = {"model": "tcm", "sweeps": 1, "known_tree": str(real_data / "genre-tree.csv")}
    run = build(tmp_path, real_data / "lastfm-artists", TO_TREE, tag_count_over=10, **settings)
    summary = run.summary("build_tree")
    assert summary["ancestor_f1"] == max(b["ancestor_f1"] for b in summary["builders"].values())
    assert summary["ancestor_f1"] >= 0.55
    assert summary["depth"] <= 8
    assert max(summary["most_children"], summary["top_level"]) <= (summary["tags"] - 1) / 10
