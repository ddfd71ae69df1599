from math import sqrt

import pytest

from jurybox.core.rule_comparison.bootstrap import Bootstrap


def test_an_interval_is_the_normal_one_on_many_rows():
    reach = 1.96 * sqrt(0.7 * 0.3 / 2000)
    assert Bootstrap([[1] * 1400 + [0] * 600], 0).interval(0) == pytest.approx([0.7 - reach, 0.7 + reach], abs=0.001)


def test_pairing_separates_rules_whose_own_intervals_overlap():
    resampled = Bootstrap([[1] * 500 + [0] * 500, [1] * 510 + [0] * 490], 0)
    assert resampled.interval(1)[0] < resampled.mean(0)
    assert resampled.difference(1, over=0) == {
        "delta": 0.01,
        "delta_interval": pytest.approx([0.004, 0.016], abs=0.0011),
        "standing": "ahead",
    }
    assert resampled.difference(0, over=1)["standing"] == "behind"


def test_rounding_error_is_no_lead():
    difference = Bootstrap([[0.3] * 100, [0.1 + 0.2] * 100], 0).difference(1, over=0)
    assert difference == {"delta": 0, "delta_interval": [0, 0], "standing": "unclear"}
