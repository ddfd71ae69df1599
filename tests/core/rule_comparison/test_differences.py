import numpy as np
import pytest

from jurybox.core.rule_comparison.differences import accuracy_of, difference
from tests.core.jury.report.panels import table
from tests.support.scoring import by_rule, choices, score


def test_a_benchmark_and_a_report_give_one_interval():
    reported = table(gold="y" * 40, a="y" * 40)["plurality_accuracy_interval"]
    assert by_rule(score([choices("AAA")] * 40))["plurality"]["interval"] == pytest.approx(reported)
    assert reported == pytest.approx((0.912, 1), abs=1e-3)


def test_pairing_separates_rules_whose_own_intervals_overlap():
    worse, better = np.arange(1000) < 500, np.arange(1000) < 510
    assert accuracy_of(1.0 * better)[1][0] < 0.5
    assert difference(1.0 * better, over=1.0 * worse) == {
        "delta": 0.01,
        "delta_interval": pytest.approx([0.003, 0.017], abs=0.0001),
        "standing": "ahead",
    }
    assert difference(1.0 * worse, over=1.0 * better)["standing"] == "behind"


def test_rounding_error_is_no_lead():
    found = difference(np.full(100, 0.1 + 0.2), over=np.full(100, 0.3))
    assert (found["delta"], found["standing"]) == (0, "unclear")
