"""Each crawler's files, about made-up people: 11 follows 22, and 11 wrote two posts."""

import json

import pytest

TAGS = {"tags.csv": "user_id,tag\n11,Rock\n"}
USERS = [("11", "guitar 摄影"), ("22", "coffee")]
MESSAGES = [("11", "first post"), ("11", "my comment")]
FOLLOWS = [("11", "22")]
ANN = {"_id": "11", "description": "guitar 摄影", "birthday": "SECRET", "label_desc": ["SECRET"]}
BO = {"_id": "22", "description": "coffee", "nick_name": "SECRET"}
API_ANN = {"id": 11, "description": "guitar 摄影", "location": "SECRET"}
POSTS = [
    {"_id": "1", "content": "first post", "url": "https://weibo.com/11/Ab1", "geo": "SECRET"},
    {"_id": "2", "content": "my comment//@某人:SECRET", "url": "https://weibo.com/11/Ab2"},
]
CRAWLER_USERS = "\ufeff用户id,昵称,生日,简介\r\n11,SECRET,SECRET,guitar 摄影\r\n22,b,,coffee\r\n"
SPIDER_POSTS = (
    "微博id,微博正文,发布位置\nAb1,first post,SECRET\n"
    'Ab2,"转发理由: my comment\n原始用户: SECRET\n转发内容: SECRET",无\n'
)

CRAWLS = {
    "WeiboSpider by user": (
        {
            "user_spider_20240101120000.jsonl": [ANN],
            "follower_20240101120000.jsonl": [{"fan_id": "11", "follower_info": BO}],
            "tweet_spider_by_user_id.jsonl": POSTS,
        },
        USERS,
        FOLLOWS,
    ),
    "WeiboSpider fans": (
        {
            "fan_20240101120000.jsonl": [{"follower_id": "22", "fan_info": ANN}],
            "tweet_spider_by_keyword.jsonl": [{**p, "url": "", "user": ANN} for p in POSTS],
        },
        [USERS[0], ("22", "")],
        FOLLOWS,
    ),
    "WeiboSpider 2019": (
        {
            "Information.json": [
                {"_id": "22", "brief_introduction": "coffee", "birthday": "SECRET"},
                {"_id": "11", "brief_introduction": "guitar 摄影", "labels": "Rock,"},
            ],
            "Relationships.json": [{"_id": "11-22", "fan_id": "11", "followed_id": "22"}] * 2,
            "Tweets.json": [{**post, "url": None, "user_id": "11"} for post in POSTS],
        },
        USERS,
        FOLLOWS,
    ),
    "weibo-crawler CSV": (
        {
            "users.csv": CRAWLER_USERS,
            "SECRET/11.csv": "\ufeffid,bid,正文,位置,是否原创,源微博正文\n"
            '1\t,Ab1,"first\npost",SECRET,True\n2024-01-01 12:00:00\n'
            "2\t,Ab2,my comment,,False,SECRET\n1\t,Ab1,first post,elsewhere,True\n",
        },
        USERS,
        [],
    ),
    "weibo-crawler JSON": (
        {
            "SECRET/11.json": {
                "user": {**API_ANN, "id": "11"},
                "weibo": [
                    {"id": 1, "user_id": 11, "text": '<a href="/n/SECRET">first</a><br />post'},
                    {"id": 2, "user_id": "", "text": "my comment", "retweet": {"text": "SECRET"}},
                ],
            },
            "b/22.json": json.dumps({"user": {"id": "22", "description": "coffee"}, "weibo": []}),
        },
        USERS,
        [],
    ),
    "weiboSpider CSV": ({"SECRET/11.csv": (SPIDER_POSTS * 2).encode("gbk")}, [("11", "")], []),
    "weiboSpider JSON": (
        {
            "SECRET/renamed.json": {
                "user": {**API_ANN, "id": "11"},
                "weibo": [
                    {"id": "Ab1", "user_id": "", "content": "first post"},
                    {"id": "Ab2", "user_id": "", "content": "my comment\n原始用户: SECRET"},
                ],
            }
        },
        USERS[:1],
        [],
    ),
    "open API": (
        {
            "show_22.json": {"id": 22, "description": "coffee", "status": {"text": "SECRET"}},
            "tags_batch.json": '[{"id": 11, "tags": [{"weight": 50, "221012": "Rock"}]}]',
            "timeline.jsonl": [
                {"statuses": [{"id": 1, "text": "first post", "user": API_ANN}], "total": 2},
                {"statuses": [{"id": 2, "text": "my comment //@a:SECRET", "user": API_ANN}]},
            ],
        },
        USERS,
        [],
    ),
}


@pytest.mark.parametrize("name", CRAWLS)
def test_a_crawl_gives_the_clean_tables(bench, name):
    files, users, follows = CRAWLS[name]
    carries_tags = name in ("WeiboSpider 2019", "open API")
    result = bench.merge(files if carries_tags else files | TAGS)
    assert result.tables == (users, [("11", "rock", "Rock", 1)], MESSAGES, follows)
    assert result.rejected == result.report["unrecognised"] == []


@pytest.mark.parametrize("name", CRAWLS)
def test_nothing_else_is_stored(bench, name):
    out, _ = bench.ingest(CRAWLS[name][0])
    stored = [
        str(bench.rows(out, file.stem)) if file.suffix == ".parquet" else file.read_text()
        for file in out.iterdir()
    ]
    assert "secret" not in "".join(stored).lower()


@pytest.mark.parametrize(
    "text",
    ["转发微博", "//@a:quoted", "原始用户: a\n转发内容: quoted", "转发理由:转发微博\n原始用户: a"],
)
def test_a_repost_with_no_comment_has_no_words(bench, text):
    result = bench.merge({"a/11.csv": f'微博id,微博正文\nAb1,"{text}"\n', **TAGS})
    assert result.messages == [("11", "")]


def test_a_profile_beats_a_description_met_in_passing(bench):
    edge = {"fan_id": "22", "follower_info": {"_id": "11", "description": "stale"}}
    result = bench.merge({"a_user.jsonl": [ANN], "follower.jsonl": [edge] * 3, **TAGS})
    assert result.users == [USERS[0], ("22", "")]
    assert result.report["tables"]["users"] == {"read": 2, "kept": 2, "repeated": 0, "rejected": 0}


def test_a_shifted_header_rejects_even_rows_that_end_empty(bench):
    users = "用户id,简介,认证信息\n11,ann,guitar,verified\n22,bo,coffee,\n"
    _, report = bench.ingest({"users.csv": users})
    assert report["tables"]["users"]["rejected"] == 2
    assert "a column's name is missing" in report["rejections"][0]["reason"]
