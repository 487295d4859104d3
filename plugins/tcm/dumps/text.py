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
_LETTERS = rf"[^\W_]+(?:[{_MARKS}]+[^\W_]*)*"
_WORD = re.compile(
    rf"{_BREAK}|[a-z](?:\+\+|#(?![a-z0-9]))"  # c++ and c#
    rf"|{_LETTERS}(?:(?:['&]|(?<=\d)\.(?=\d)){_LETTERS})*"  # also don't, r&b and 2.0
)
_HAN_RUN = re.compile(f"([{_HAN}]+)")
_ENTITY = re.compile(r"&#?\w{1,32};")
_LONG_TEXT = 1000
_PILE_OF_MARKS = re.compile(r"([^\w\x00-\x7f]{30})[^\w\x00-\x7f]+")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff]")

# Links, HTML tags and HTML comments. Arrow reads this pattern too.
NOT_WORDS = (
    r"https?://[!#-;=?-~]*|ftp://[!#-;=?-~]*|www\.[a-z0-9][!#-;=?-~]*"
    r"|</?[a-z][a-z0-9:-]*(?:\s[^<>\x00]*)?/?>|<!--[^<>\x00]*-->"
)
_NOT_WORDS = re.compile(NOT_WORDS)


def legible(tag: str) -> str:
    """A tag as it is shown: on one line, trimmed, without control characters."""
    return re.sub(r"[\t-\r]+", " ", _INVISIBLE.sub("", tag)).strip()


def fold_tag(tag: str) -> str:
    """The form in which tags are compared: NFKC, lower case, single spaces."""
    return " ".join(_normalised(legible(tag)).split())


def words_of(text: str) -> list[str]:
    """The folded words of `text`, in order."""
    return joined_words([text])[0].split()


def joined_words(texts: Sequence[str]) -> list[str]:
    """For each text, its folded words joined by single spaces."""
    if not texts:
        return []
    batch = _NOT_WORDS.sub(" ", _BREAK.join(map(_folded, texts)))
    # Only runs of Chinese reach the segmenter, which would cut `café` and Cyrillic to letters.
    pieces = [batch] if batch.isascii() else _HAN_RUN.split(batch)
    pieces[::2], pieces[1::2] = _spaced_words(pieces[::2]), _segmented(pieces[1::2])
    return list(map(str.strip, "".join(pieces).split(_BREAK)))


def _folded(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _normalised(text.replace(_BREAK, " ").replace("’", "'"))


def _normalised(text: str) -> str:
    # NFKC is much quicker on text that it leaves alone, and these are what it mostly changes.
    text = text.replace("，", ",").replace("！", "!").replace("？", "?").replace("：", ":")
    if len(text) > _LONG_TEXT:  # sorting a pile of accents takes quadratic time
        text = _PILE_OF_MARKS.sub(r"\1", text)
    return unicodedata.normalize("NFKC", text).lower()


def _spaced_words(pieces: list[str]) -> list[str]:
    """Most pieces are the same few marks of punctuation, so each distinct one is read once."""
    words = {piece: " ".join(["", *_WORD.findall(piece), ""]) for piece in set(pieces)}
    return list(map(words.__getitem__, pieces))


def _segmented(runs: list[str]) -> list[str]:
    if not runs:
        return []
    import rjieba

    return " ".join(rjieba.cut("\n".join(runs))).split(" \n ")
