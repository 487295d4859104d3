import re

import pytest

from tcm.corpus.filter import Funnel, apply_filter
from tcm.database import connect, query
from tcm.errors import TcmError
from tcm.settings import Settings, parse_assignments
from tests.corpora import load_people

COMPLETE = {"description": "hi", "follows": "someone"}
PEOPLE = {
    **{f"kept{n}": COMPLETE | {"tags": f"Rock tea own{n}"} for n in range(20)},
    "only-rare-tags": COMPLETE | {"tags": "x y z"},
    "two-tags": COMPLETE | {"tags": "rock jazz"},
    **{f"no-follows{n}": {"description": "hi", "tags": "rock jazz tea"} for n in range(5)},
    "has-messages": COMPLETE | {"tags": "Rock tea jazz", "messages": ["hi"]},
    "untagged": COMPLETE,
}


def filtered(people, settings):
    with connect(settings) as connection:
        load_people(connection, people)
        funnel = apply_filter(connection, settings)
        return funnel, connection.sql(query("filter/kept_tags")).fetchall()


def test_each_step_is_counted_and_the_threshold_counts_the_whole_crawl():
    funnel, tags = filtered(PEOPLE, Settings(tag_count_over=6))
    assert funnel == Funnel(29, 28, 23, 22, 21, 26, 3, 43 / 66, ("description", "follows"))
    assert tags == [("jazz", "jazz", 1, 7), ("rock", "Rock", 21, 27), ("tea", "tea", 21, 26)]


def test_a_tag_on_exactly_the_threshold_is_dropped():
    assert filtered(PEOPLE, Settings(tag_count_over=7))[0].kept_tags == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, "tag_count_over=500 leaves 0 of 26 tags"),
        ({"tag_count_over": 25}, "tag_count_over=25 leaves 2 of 26 tags"),
        ({"user_tags_over": 3}, "user_tags_over=3 leaves 0 of 23 users"),
        ({"required_sources": ["messages"]}, "required_sources (messages) leaves 1 of 28"),
    ],
)
def test_too_little_names_the_condition_and_settings_that_work(changes, cause):
    settings = Settings().updated(changes)
    with pytest.raises(TcmError, match=re.escape(cause)) as refusal:
        filtered(PEOPLE, settings)
    advice = parse_assignments(re.findall(r"--set (\w+=\w*)", str(refusal.value)))
    assert filtered(PEOPLE, settings.updated(advice))[0].kept_users >= 20


def test_too_few_tagged_users_cannot_be_helped_by_a_setting():
    with pytest.raises(TcmError, match=r"1 of 1 users have tags.*Add a dump"):
        filtered({"ann": {"tags": "a b c"}}, Settings())
