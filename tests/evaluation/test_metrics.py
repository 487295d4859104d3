import numpy as np
import pytest

from tcm.evaluation.calibration import calibration
from tcm.evaluation.cases import Band, tag_bands
from tcm.evaluation.interface import Ranking
from tcm.evaluation.metrics import accuracy
from tcm.rows import Rows

RANKED = np.array([[3, 1, 0], [-1, -1, -1], [0, 1, 2]])
ANSWERS = Rows.of([4, 1, 0], [0, 2, 3, 4, 0])


def test_a_user_who_gets_nothing_scores_zero_and_one_with_no_answer_is_left_out():
    measured = accuracy(RANKED, ANSWERS)
    np.testing.assert_allclose(measured.precision, [[1, 1 / 2, 2 / 3], [0, 0, 0]])
    np.testing.assert_allclose(measured.recall, [[1 / 4, 1 / 4, 2 / 4], [0, 0, 0]])
    np.testing.assert_allclose(measured.f, [[2 / 5, 1 / 3, 4 / 7], [0, 0, 0]])


def test_calibration_error_is_the_mean_gap_over_bins_of_equal_count():
    scores, hits = np.repeat([0.2, 0.9], 10), np.tile([0, 1], 10)
    assert calibration(scores, hits)["error"] == pytest.approx((0.3 + 0.4) / 2)
    assert calibration(scores[:9], hits[:9]) is None


def test_common_tags_make_up_half_of_the_occurrences():
    bands = tag_bands(Ranking(RANKED, RANKED), ANSWERS, np.array([10, 4, 3, 2, 1]))
    assert bands == {"common": Band(2, 1, 1), "rare": Band(3, 2, 1)}
