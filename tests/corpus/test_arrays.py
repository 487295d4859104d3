from typing import NamedTuple

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from tcm import storage
from tcm.corpus.split import deal
from tcm.corpus.texts import Texts
from tcm.packed import Packed
from tcm.rows import Rows
from tests.corpora import dense

matrices = arrays(np.float32, (6, 5), elements=st.sampled_from([0, 0, 1, 2.5]))


@given(st.sets(st.text(max_size=4)), st.lists(st.text(max_size=4)))
def test_texts_find_what_a_list_finds(known, others):
    known = sorted(known)
    texts = Texts.from_arrow(pa.chunked_array([known], pa.string()))
    wanted = known + others
    assert texts.find(wanted).tolist() == [known.index(t) if t in known else -1 for t in wanted]
    assert texts.to_arrow().to_pylist() == texts.take(range(texts.size)) == known


@given(matrices, st.lists(st.integers(0, 5)))
def test_rows_behave_as_a_dense_matrix(matrix, chosen):
    rows = Rows.from_scipy(csr_array(matrix))
    np.testing.assert_array_equal(dense(rows.take(np.array(chosen, int)), 5), matrix[chosen])
    np.testing.assert_array_equal(dense(rows.span(slice(2, 5)), 5), matrix[2:5])
    np.testing.assert_array_equal(dense(rows.transposed(5), 6), matrix.T)
    np.testing.assert_array_equal(dense(rows.where(rows.values > 1), 5), matrix * (matrix > 1))
    np.testing.assert_array_equal(dense(Rows.stack([rows, rows]), 5), np.vstack([matrix, matrix]))
    np.testing.assert_array_equal(
        dense(rows.only(matrix[:, 0] > 0), 5), matrix * (matrix[:, :1] > 0)
    )
    counts = rows.column_counts(5, np.array(chosen, np.int32))
    np.testing.assert_array_equal(counts, (matrix[chosen] > 0).sum(axis=0))
    renumbered = rows.renumbered(np.array([1, -1, 0, -1, -1]))
    np.testing.assert_array_equal(dense(renumbered, 2), matrix[:, [2, 0]])


@given(st.integers(1, 1 << 24), st.lists(st.floats(2.0**-31, 1, width=32)), st.integers(0, 9))
def test_packing_keeps_columns_and_rounds_weights_to_the_nearest(width, weights, seed):
    columns = np.random.default_rng(seed).integers(width, size=len(weights))
    rows = Rows.of([len(weights), 0], columns, weights)
    packed = Packed.of([rows, rows], width, 2 * len(weights))
    taken = packed.take(np.array([2, 1]))
    assert taken.starts.tolist() == rows.starts.tolist()
    assert taken.columns.tolist() == columns.tolist()
    np.testing.assert_allclose(taken.values, weights, rtol=packed.rounding)


@given(matrices, matrices, st.lists(st.integers(0, 5)))
def test_packed_rows_join_as_matrices_do(left, right, chosen):
    parts = [Packed.of([Rows.from_scipy(csr_array(part / 4))], 5, 30) for part in (left, right)]
    joined = Packed.beside(parts, np.array([0, 5, 10]), np.array(chosen, np.int32), threads=2)
    expected = np.hstack([left, right])[chosen] / 4
    np.testing.assert_array_equal(dense(joined.take(np.arange(len(chosen))), 10), expected)


@given(st.integers(0, 50), st.integers(2, 7), st.integers(0, 9))
def test_each_user_is_in_one_fold(users, parts, seed):
    dealt = deal(np.arange(users), parts, seed)
    assert sorted(np.concatenate(dealt)) == list(range(users))
    assert max(map(len, dealt)) - min(map(len, dealt)) <= 1


class Record(NamedTuple):
    parts: dict[str, Rows]
    shares: dict[str, float]


def test_a_record_is_read_back(tmp_path):
    storage.save(tmp_path, Record({"a": Rows.of([2, 0], [4, 1]), "b": Rows.empty(1)}, {"标": 0.5}))
    loaded = storage.load(tmp_path, Record)
    assert loaded.shares == {"标": 0.5}
    assert [part.tolist() for part in loaded.parts["a"]] == [[0, 2, 2], [4, 1], [1, 1]]
    assert loaded.parts["b"].height == 1
