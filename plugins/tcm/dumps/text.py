"""Folding tags, and turning text into words. Ingestion and suggesting share these."""

import html
import re
import unicodedata
from collections.abc import Sequence

# Texts are handled a batch at a time, as one string with this between them.
_BREAK = "\x00"

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
# Accents and vowel signs, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e4e"
_LETTERS = rf"[^\W_{_HAN}]+(?:[{_MARKS}]+[^\W_{_HAN}]*)*"
_WORD = re.compile(
    rf"[{_HAN}]+|{_BREAK}|[a-z](?:\+\+|#(?![a-z0-9]))"  # c++ and c#
    rf"|{_LETTERS}(?:(?:['&]|(?<=\d)\.(?=\d)){_LETTERS})*"  # also don't, r&b and 2.0
)
_HAN_RUN = re.compile(f"([{_HAN}]+)")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")

# Links, HTML tags and HTML comments. DuckDB reads this pattern too.
NOT_WORDS = (
    r"https?://[!#-;=?-~]*|ftp://[!#-;=?-~]*|www\.[a-z0-9][!#-;=?-~]*"
    r"|</?[a-z][a-z0-9:-]*(?:\s[^<>\x00]*)?/?>|<!--[^<>\x00]*-->"
)
_NOT_WORDS = re.compile(NOT_WORDS)


def fold_tag(tag: str) -> str:
    """The form in which tags are compared: NFKC, lower case, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", tag)).lower().split())


def words_of(text: str) -> list[str]:
    """The folded words of `text`, in order."""
    return joined_words([text])[0].split()


def joined_words(texts: Sequence[str]) -> list[str]:
    """For each text, its folded words joined by single spaces."""
    if not texts:
        return []
    batch = _NOT_WORDS.sub(" ", _BREAK.join(map(_folded, texts)))
    words = _segmented(" ".join(_WORD.findall(batch)))
    return list(map(str.strip, words.split(_BREAK)))


def _folded(text: str) -> str:
    text = html.unescape(text).replace(_BREAK, " ").replace("’", "'")
    # NFKC is ten times quicker on text that it leaves alone, and these are what it mostly changes.
    text = text.replace("，", ",").replace("！", "!").replace("？", "?").replace("：", ":")
    return unicodedata.normalize("NFKC", text).lower()


def _segmented(words: str) -> str:
    """Only runs of Chinese reach the segmenter, which would cut `café` and Cyrillic to letters."""
    pieces = [words] if words.isascii() else _HAN_RUN.split(words)
    if len(pieces) > 1:
        import rjieba

        cut = " ".join(rjieba.cut("\n".join(pieces[1::2])))
        pieces[1::2] = cut.split(" \n ")
    return "".join(pieces)
