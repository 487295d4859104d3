import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from tcm.baselines.ranking import best_products, best_scores
from tcm.rows import Rows


@given(seed=st.integers(0, 1000), users=st.sampled_from([0, 3, 600]), top=st.integers(1, 12))
def test_both_rankings_agree_with_sorting_the_dense_product(seed, users, top):
    random = np.random.default_rng(seed)
    left, right = (random.poisson(0.4, shape).astype(np.float32) for shape in [(users, 6), (6, 9)])
    product = np.pad(left @ right, [(0, 0), (0, 3)])
    expected = -np.sort(-product, axis=1)[:, :top]

    sparse = (Rows.from_scipy(csr_array(matrix)) for matrix in (left, right))
    for tags, scores in (
        best_products(*sparse, 9, top, threads=2),
        best_scores(lambda rows: product[rows], users, top, threads=2),
    ):
        assert np.array_equal(scores, expected)
        assert np.array_equal(tags < 0, expected == 0)
        assert np.array_equal(np.take_along_axis(product, tags, axis=1), expected)
        assert all(len(set(row[row >= 0])) == (row >= 0).sum() for row in tags)
