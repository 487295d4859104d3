import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcm.dumps.text import fold_tag, joined_words, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我喜欢摄影，也喜欢Ｐｙｔｈｏｎ", "我 喜欢 摄影 也 喜欢 python"),
        ("I write C++, C# and R", "i write c++ c# and r"),
        ("Don’t stop: R&amp;B 2.0, 2012.", "don't stop r&b 2.0 2012"),
        ("#NBA# 直播", "nba 直播"),
        ("看看http://t.cn/A6x?a=1&b=2这个 www.example.com/x", "看看 这个"),
        ('<a href="https://x.y/z">Café</a><br/>au<!-- note -->lait', "café au lait"),
        ("1 < 2 and 3 > 2 <3", "1 2 and 3 2 3"),
        ("Привет мир, हिन्दी 你好", "привет мир हिन्दी 你好"),
        ("http://a.b/?x=1&copy=2 &#x6444;&#24433;", "摄影"),
        pytest.param("&#" + "1" * 5000 + ";", "1" * 5000, id="no entity"),
        pytest.param("a " + "\u0301\u0316" * 400_000 + " b", "a b", id="a pile of accents"),
        ("😀 ... \x00", ""),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize(
    ("tag", "folded"),
    [(" Hip  Hop\t", "hip hop"), ("Ｃ＋＋", "c++"), ("80后\u200b", "80后"), ("Straße", "straße")],
)
def test_tags_fold(tag, folded):
    assert fold_tag(tag) == folded


PIECES = [
    "摄影",
    "天气",
    "很",
    "<b",
    ">",
    "http://a",
    " ",
    "\n",
    "\x00",
    "c",
    "#",
    "&#0;",
    "é",
    "1.",
]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | st.text()))
def test_a_batch_gives_each_text_the_words_that_it_has_alone(texts):
    assert joined_words(texts) == [" ".join(words_of(text)) for text in texts]


def test_text_without_chinese_loads_nothing_heavy():
    code = (
        "import sys; from tcm.dumps.text import words_of; words_of('café au lait');"
        "sys.exit(bool({'rjieba', 'pyarrow', 'duckdb'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
