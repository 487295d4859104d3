import numpy as np
import pytest

from tcm.baselines.popular import POPULAR
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method
from tcm.hierarchy.trial import CASES, UNTUNED, Examiner, run_trial
from tcm.pipeline.corpus import whole_split


@pytest.fixture(scope="module")
def whole(sample_run):
    return whole_split(sample_run)


def test_every_case_is_reported_and_beats_the_commonest_tags(sample_run):
    cases = sample_run.summary("evaluate_recommendation")["cases"]
    assert list(cases) == list(CASES)
    for case, result in cases.items():
        ndcg = {method: figures["ndcg"] for method, figures in result["methods"].items()}
        assert result["documents"] > 30
        assert ndcg["default"] > ndcg["popular"]
        assert ndcg["tree"] > (0 if case == "none" else ndcg["popular"])
        assert ("cf" in ndcg) == ("pmm" in ndcg) == ("no-text" not in case)


def test_the_model_sees_only_the_text_and_the_entered_tags(whole):
    tested, seen = whole.users[:50], []

    class Spy:
        def rank(self, profiles, top):
            seen.append(profiles)
            return POPULAR.fit(split).rank(profiles, top)

    split = whole.without(tested)
    questions = Examiner(split, Method("spy", lambda _: Spy())).ask("one", tested)
    (profiles,) = seen
    assert [name for name, part in profiles._asdict().items() if len(part.columns)] == [
        "description",
        "tags",
    ]
    assert profiles.tags.columns.tolist() == split.tags[questions.entered.columns].tolist()


def test_hidden_tags_change_no_recommendation(whole):
    tested, corpus = whole.users[:100], whole.corpus
    tags = corpus.profiles.tags
    others = np.where(np.isin(tags.owners, tested), whole.tags[0], tags.columns)
    changed = corpus._replace(profiles=corpus.profiles._replace(tags=tags._replace(columns=others)))
    users = tested[whole.without(tested).answers(tested).lengths > 0]
    before, after = (
        Examiner(Split(each, whole.settings, tested), POPULAR).ask("none", users)
        for each in (corpus, changed)
    )
    assert len(before.candidates) > 50
    np.testing.assert_equal(before.candidates, after.candidates)


def test_too_few_users_leave_the_blends_untuned(whole):
    few = Split(whole.corpus._replace(eligible=whole.users[:9]), whole.settings)
    assert list(run_trial(few, POPULAR).values()) == [(UNTUNED, 0, {})] * len(CASES)
