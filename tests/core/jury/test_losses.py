"""Rule `jury` where mistakes have costs."""

from dataclasses import replace
from math import exp

import pytest

from jurybox.core.errors import InvalidInput
from tests.core.jury.panels import by_hand, decide

JURY = by_hand({"a": 1.0, "b": 1.0, "c": 2.0})
GATE = {"candidates": ["approve", "reject"], "error_costs": {"approve": 20, "reject": 1}}
TWO_FOR = {"a": "approve", "b": "approve"}
CHANCE = 1 / (1 + exp(-2))


def test_the_winner_has_the_least_expected_cost():
    result = decide(JURY, TWO_FOR, **GATE)
    assert (result["winner"], result["confidence"]) == ("reject", pytest.approx(1 - CHANCE))
    assert result["details"]["expected_costs"] == pytest.approx({"approve": 20 * (1 - CHANCE), "reject": CHANCE})
    assert decide(JURY, TWO_FOR | {"c": "approve"}, **GATE)["winner"] == "approve"


def test_a_candidate_that_nobody_chose_or_declared_may_be_the_safest():
    assert decide(JURY, TWO_FOR, **GATE | {"candidates": None})["winner"] == "reject"
    stray = decide(JURY, {"a": "maybe"}, **GATE | {"candidates": None})
    assert "error_costs omits 'maybe', so the highest cost, 20, was used." in stray["conventions"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (GATE | {"escalation_cost": 0.9}, None),
        (GATE | {"escalation_cost": 0.8}, "low_confidence"),
        ({"escalation_cost": 0.12}, None),
        ({"escalation_cost": 0.11}, "low_confidence"),
        ({"escalation_cost": 0.12, "max_error": 0.1}, None),
        ({"escalation_cost": 0.11, "max_error": 0.1}, "low_confidence"),
        ({"escalation_cost": 0.12, "max_error": 0.01}, "not_certified"),
        (GATE | {"max_error": 0.1}, "not_certified"),
    ],
)
def test_a_jury_escalates_where_that_is_cheaper_or_the_decision_is_not_certified(options, reason):
    assert decide(JURY, TWO_FOR, **{"candidates": GATE["candidates"]} | options)["reason"] == reason


def test_voters_whom_the_calibration_does_not_know_decide_nothing_under_costs():
    assert decide(JURY, {"stranger": "approve"}, **GATE)["status"] == "escalate"


@pytest.mark.parametrize(
    ("calibration", "costs", "words"),
    [
        (None, {"approve": 2, "reject": 1}, "there is no calibration"),
        (replace(JURY, selected=JURY.outcomes), {"approve": 2, "reject": 1}, "no fair outcome"),
        (JURY, {"aprove": 2, "reject": 1}, "Did you mean 'approve'"),
        (JURY, {"approve": 2}, "Add 'reject'"),
        (JURY, {"approve": 2, "APPROVE": 3, "reject": 1}, "are one candidate"),
        (JURY, {"approve": 0, "reject": 1}, "greater than 0"),
    ],
)
def test_costs_that_cannot_be_used_are_refused(calibration, costs, words):
    with pytest.raises(InvalidInput, match=words):
        decide(calibration, TWO_FOR, **GATE | {"error_costs": costs})


def test_a_corrected_confidence_keeps_the_leader_and_the_total():
    corrected = decide(JURY, TWO_FOR, candidates=GATE["candidates"], early_confidence=[0.5, 0.5])
    assert corrected["confidence"] == pytest.approx(1 / (1 + exp(-1.5)))
    scores = decide(JURY, {"a": "A", "c": "B"}, early_confidence=[0, -9])["scores"]
    assert (max(scores, key=scores.get), sum(scores.values())) == ("B", pytest.approx(1))
