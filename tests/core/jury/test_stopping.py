from dataclasses import replace
from functools import partial
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.jury.simulation import JURORS
from jurybox.core.jury.stopping import ask_next, is_likely, is_settled
from jurybox.core.record.observation import ANONYMOUS, ObservedSeat
from tests.core.jury.panels import (
    by_hand,
    calibration_error,
    calls,
    decide,
    election,
    leaders,
    polled,
    simulated,
    simulated_calibration,
)

PANEL = by_hand({"expert": 3.0, "contrary": -2.0, "second": 1.5, "third": 0.5})


def winners(calibration, record):
    return leaders(calibration.model.weights.standing(record.observation).scores)


def test_the_weightiest_judge_is_asked_first_and_strangers_last():
    voters = ["stranger", "third", "second", "contrary", "expert"]
    assert ask_next(PANEL, voters, None) == voters[::-1]


@given(
    st.lists(st.sampled_from([-2.0, -0.5, 0.0, 0.1, 0.2, 0.3, 1.0, 3.0]), min_size=4, max_size=4).filter(any),
    st.lists(st.sampled_from(["A", "B", "C", None, "?"]), min_size=4, max_size=4),
    st.sets(st.sampled_from("wx")),
)
def test_settled_means_that_no_ballots_can_change_a_sole_winner(weights, choices, correctors):
    calibration = by_hand(dict(zip("wxyz", weights, strict=True)), correctors=correctors)
    so_far = election(dict(zip("wxyz", choices, strict=True)), candidates="ABC")
    futures = product(*(["A", "B", "C", None] if choice == "?" else [choice] for choice in choices))
    endings = {
        tuple(winners(calibration, election(dict(zip("wxyz", future, strict=True)), candidates="ABC")))
        for future in futures
    }
    if is_settled(calibration, so_far.observation):
        assert len(endings) == 1
    elif len(endings) == 1 and not correctors:
        assert len(endings.pop()) > 1


def test_an_unnamed_seat_may_go_to_the_weightiest_judge_left():
    def with_open_seat(votes):
        record = election(votes)
        return replace(record, votes=(*record.votes, ObservedSeat(ANONYMOUS, "unheard"))).observation

    assert is_settled(PANEL, with_open_seat({"expert": "A"}))
    assert not is_settled(PANEL, with_open_seat({"second": "A", "third": "A"}))


def test_an_answer_yet_to_be_given_is_a_rival():
    so_far = election({"second": "A", "expert": "?"}, candidates="A")
    assert is_settled(PANEL, so_far.observation)
    assert not is_settled(PANEL, replace(so_far, open_ended=True).observation)


def test_nothing_closes_before_a_weighted_vote():
    for so_far in election({"expert": "?"}, candidates=""), election({"stranger": "A", "other": "?"}):
        assert not is_likely(PANEL, so_far.observation)
        assert not is_settled(PANEL, so_far.observation)


def test_likely_saves_calls_seldom_changes_the_winner_and_stays_honest():
    calibration, voters = simulated_calibration(), [juror.name for juror in JURORS]
    whole = simulated(2000, seed=1)
    early, settled = (
        [polled(record, ask_next(calibration, voters, record.topic), partial(test, calibration)) for record in whole]
        for test in (is_likely, is_settled)
    )
    assert fmean(map(calls, early)) < fmean(map(calls, settled)) < len(voters)
    assert fmean(winners(calibration, a) != winners(calibration, b) for a, b in zip(early, whole, strict=True)) < 0.04
    assert calibration_error(calibration.model, early) < 0.04


@pytest.mark.parametrize("left", [slice(0, 1), slice(2, 3), slice(2, 5), slice(6, 7)])
def test_confidence_stays_honest_when_most_of_the_panel_is_missing(left):
    depleted = [replace(record, votes=record.votes[left]) for record in simulated(2000, seed=1)]
    assert calibration_error(simulated_calibration().model, depleted) < 0.06


def test_under_max_error_only_the_certified_way_of_stopping_decides_early():
    panel = by_hand({"first": 3.0, "second": 2.5, "third": 1.0})

    def closing(heard):
        unheard = [voter for voter in ("first", "second", "third") if voter not in heard]
        so_far = election(dict.fromkeys(heard, "A") | dict.fromkeys(unheard, "?"), candidates="AB")
        assert not is_settled(panel, so_far.observation, 0.1)
        result = decide(panel, dict.fromkeys(heard, "A"), candidates="AB", unheard=unheard, max_error=0.1)
        return is_likely(panel, so_far.observation, 0.1), result["reason"]

    assert closing(["first"]) == (True, None)
    assert closing(["second"]) == (False, "not_certified")
    assert closing(["first", "third"]) == (False, "not_certified")
