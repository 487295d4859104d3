"""Turning a column of texts into words, a batch at a time, on several threads."""

from collections.abc import Callable, Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from tcm.dumps.text import NOT_WORDS, joined_words
from tcm.parallel import streamed

BATCH_ROWS = 2048
_ROW_GROUP_BATCHES = 32
_WORDLESS = rf"(?i)^(?:{NOT_WORDS}|&#?\w+;|[^\pL\pN])*$"

WordsOf = Callable[[pa.Array], pa.Array]


def with_words(rows: pa.RecordBatchReader, words_of: WordsOf, threads: int) -> Iterator[pa.Table]:
    """`rows` with the text in `words` made words. The segmenter releases the GIL."""
    place = rows.schema.get_field_index("words")

    def convert(batch: pa.RecordBatch) -> pa.RecordBatch:
        return batch.set_column(place, "words", words_of(batch[place]))

    converted = streamed(convert, rows, threads)
    while group := list(islice(converted, _ROW_GROUP_BATCHES)):
        yield pa.Table.from_batches(group)


def all_words(texts: pa.Array) -> pa.Array:
    words = pa.array(joined_words(texts.fill_null("").to_pylist()), pa.string())
    return pc.if_else(texts.is_null(), None, words)


def any_word(texts: pa.Array) -> pa.Array:
    """Only whether each text has a word, which is all that the filter asks."""
    return pc.if_else(pc.match_substring_regex(texts, _WORDLESS), "", "word")
