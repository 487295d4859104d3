import json

import pandas as pd
import pytest

from tcm import storage
from tcm.corpus.build import corpus_from_dump
from tcm.corpus.split import Split, folds
from tcm.dumps.sample import write_sample
from tcm.evaluation.metrics import mean_f
from tcm.pipeline.comparison import METHODS, compare_method, plan_comparison, summarise_comparison
from tcm.pipeline.run import Run
from tcm.settings import Settings

SETTINGS = Settings(tag_count_over=15, folds=2, sweeps=3)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    dump = tmp_path_factory.mktemp("sample")
    write_sample(dump, 1000)
    return corpus_from_dump(dump, SETTINGS)


def done(stage, run, *index):
    out = run.output(stage.__name__, *index)
    out.mkdir()
    (out / "summary.json").write_text(json.dumps(stage(run, out, *index), allow_nan=False))
    return run.summary(stage.__name__, *index)


def planned(folder, corpus):
    run = Run(folder, SETTINGS)
    storage.save(run.output("release") / "model" / "corpus", corpus)
    return run, done(plan_comparison, run)


def test_every_method_meets_the_same_folds_and_every_pair_is_tested(tmp_path, corpus):
    run, plan = planned(tmp_path, corpus)
    for job in range(plan["jobs"]):
        done(compare_method, run, job)
    summary = done(summarise_comparison, run)
    metrics = pd.read_parquet(run.output("summarise_comparison") / "release" / "metrics.parquet")

    assert list(metrics) == ["method", "fold", "m", "precision", "recall", "f"]
    assert metrics.groupby("method").size().to_dict() == dict.fromkeys(METHODS, 2 * 10)
    f10 = {method["name"]: method["f"] for method in summary["methods"]}
    assert f10 == pytest.approx(metrics[metrics.m == 10].groupby("method").f.mean().to_dict())
    assert list(f10.values()) == sorted(f10.values(), reverse=True)
    by_hand = [
        mean_f(METHODS["knn"].fit(split).rank(split.profiles(users), 10).tags, split.answers(users))
        for split, users in folds(Split(corpus, SETTINGS))
    ]
    assert f10["knn"] == pytest.approx(sum(by_hand) / 2)

    assert len(summary["pairs"]) == 45
    for pair in summary["pairs"]:
        assert pair["difference"] == pytest.approx(
            f10[pair["better"]] - f10[pair["worse"]], abs=1e-3
        )
    assert {pair["significant"] for pair in summary["pairs"]} == {True, False}
    tuned = {method["name"] for method in summary["methods"] if all(method["tuned"])}
    assert tuned == {"knn", "tag-lda", "netstm"}


def test_a_method_whose_source_is_absent_is_left_out_with_the_reason(tmp_path, corpus):
    profiles = corpus.profiles.only("description", "tags")
    _, plan = planned(tmp_path, corpus._replace(profiles=profiles))
    assert plan["methods"] == ["tcm-plus", "tcm", "tcm-ud", "knn", "tag-lda", "popular"]
    assert plan["jobs"] == 12
    assert {each["name"]: each["reason"] for each in plan["left_out"]} == {
        "tcm-um": "the data has no user messages",
        "tcm-nt": "the data has no neighbour tags",
        "tcm-nd": "the data has no neighbour descriptions",
        "netstm": "the data has no neighbour tags",
    }
