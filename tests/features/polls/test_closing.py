import itertools

import pytest

from jurybox.core.voting import RULES, count, read_contest, tally
from jurybox.features.polls.closing import ask_next, close_in_force, reason_to_close, stays_on_record
from jurybox.features.polls.lead import chance_ahead

OPTIONS = {
    "threshold": {"min_share": "3/5"},
    "sequential": {"agenda": ["A", "B", "C"]},
    "dictator": {"voter": "v1"},
    "log_odds": {"accuracy": {"v0": 0.9, "v1": 0.6, "v2": 0.7, "v3": 0.2}},
}


def ballot(mark):
    return (
        {"-": {"failed": True}, "_": {"abstain": True}}.get(mark, {"choice": mark}) if isinstance(mark, str) else mark
    )


def request(marks, seats, rule, candidates=("A", "B", "C"), **terms):
    electorate = [f"v{seat}" for seat in range(seats)] if isinstance(seats, int) else seats
    ballots = [{"voter": voter, **ballot(mark)} for voter, mark in zip(electorate, marks, strict=False)]
    profile = {"ballots": ballots, "candidates": candidates and list(candidates)}
    return {"rule": rule, "electorate": electorate, "profile": profile, "options": OPTIONS.get(rule)} | terms


def so_far(marks, seats, rule="plurality", **terms):
    data = request(marks, seats, rule, **terms)
    return read_contest(data, unheard=list(data["electorate"])[len(marks) :])


def likely(marks, seats=40, **terms):
    return reason_to_close(so_far(marks, seats, **terms), "when_likely")


def settled(marks, seats, rule="plurality", **terms):
    return reason_to_close(so_far(marks, seats, rule, **terms), "when_settled")


def test_a_full_poll_closes_and_when_full_waits_for_that():
    assert reason_to_close(so_far("AAAA", 5), "when_full") is None
    assert reason_to_close(so_far("AAAA-", 5), "when_full") == "full"


@pytest.mark.parametrize(
    ("marks", "seats", "rule", "expected"),
    [
        ("AAA", 5, "plurality", "settled"),
        ("AA", 4, "plurality", None),
        ("AA--", 5, "plurality", "settled"),
        ("AA--", 5, "majority", None),
        ("AB--", 5, "majority", "settled"),
        ("AA_", 4, "majority", "settled"),
        ("-", 5, "unanimity", "settled"),
        ("AB", 5, "unanimity", "settled"),
        ("AAAA", 5, "unanimity", None),
        ("A-", 4, "dictator", "settled"),
        ([{"estimate": 1}] * 4, 5, "estimate_mean", None),
    ],
)
def test_a_poll_is_settled_once_the_unheard_seats_cannot_matter(marks, seats, rule, expected):
    candidates = None if rule == "estimate_mean" else "ABC"
    assert settled(marks, seats, rule, candidates=candidates) == expected


@pytest.mark.parametrize("candidates", ["ABC", None])
@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.reads in ("choice", "ranking", "pairs")])
def test_closing_when_settled_never_changes_the_winners(rule, candidates):
    if candidates is None and rule in ("sequential", "maximal_lottery", "bradley_terry"):
        candidates = "CBA"
    for start in itertools.combinations_with_replacement("AB-_", 3):
        if settled(start, 4, rule, candidates=candidates):
            endings = {tuple(tally(request([*start, last], 4, rule, candidates))["winners"]) for last in "ABC-_"}
            assert endings == {tuple(tally(request(start, 4, rule, candidates))["winners"])}, start


def test_a_quorum_keeps_a_poll_open_until_it_is_met_or_out_of_reach():
    assert settled("AAA", 5, quorum=4) is None
    assert settled("AAAB", 5, quorum=4) == "settled"
    assert settled("--", 5, quorum=4) == "settled"
    assert likely("AAAA", quorum=5) is None


def test_the_beta_test_has_its_closed_form():
    assert [chance_ahead(0, 0), chance_ahead(4, 0), chance_ahead(6, 1)] == pytest.approx([1 / 2, 31 / 32, 247 / 256])


@pytest.mark.parametrize("candidates", ["ABC", None])
@pytest.mark.parametrize("rule", ["plurality", "approval", "opinion_pool", "jury", "stv", "schulze", "condorcet"])
@pytest.mark.parametrize(("ahead", "behind"), [(4, 0), (6, 1), (8, 2)])
def test_a_likely_poll_stops_at_the_known_scores(rule, candidates, ahead, behind):
    assert likely("B" * behind + "A" * ahead, rule=rule, candidates=candidates) == "likely"
    assert likely("B" * behind + "A" * (ahead - 1), rule=rule, candidates=candidates) is None


def test_failures_and_abstentions_are_no_evidence():
    assert likely("AAA-_-_") is None
    assert likely("AAA-_-_A") == "likely"


def test_only_the_nearest_rival_matters_except_in_a_runoff():
    assert likely("BCAAAAAA") == "likely"
    assert likely("BCAAAAAA", rule="stv") is None


def test_light_voters_say_little_about_a_heavy_one():
    light = {f"v{seat}": 1 for seat in range(30)}
    assert likely("AAAA", light | {"chair": 2}) is None
    assert likely("A" * 8, light | {"chair": 2}) == "likely"
    assert likely("AAAA", dict.fromkeys(light, 0.1)) == "likely"


def test_a_narrow_preference_is_weak_evidence():
    hesitant = {"distribution": {"A": 0.625, "B": 0.375}}
    assert likely([hesitant] * 13, rule="opinion_pool") is None
    assert likely([hesitant] * 14, rule="opinion_pool") == "likely"
    assert likely([{"ranking": ["A", "B", "C"]}] * 6, rule="borda") is None
    assert likely([{"ranking": ["A", "B", "C"]}] * 7, rule="borda") == "likely"


def test_a_likely_leader_is_not_enough_where_unheard_seats_would_deny_it_a_majority():
    assert likely("A" * 20, rule="majority") is None
    assert likely("A" * 21, rule="majority") == "settled"


def test_where_the_test_says_nothing_a_poll_waits_until_it_is_settled():
    assert likely([{"scores": {"A": 9, "B": 1, "C": 1}}] * 20, rule="score_mean") is None


def test_the_most_useful_voter_is_asked_first():
    assert ask_next(so_far("A", {"a": 9, "b": 1, "c": 2.5, "d": 1})) == ["c", "b", "d"]
    assert ask_next(so_far("", 3, "dictator")) == ["v1", "v0", "v2"]
    assert ask_next(so_far("", 4, "log_odds", candidates="AB")) == ["v0", "v3", "v2", "v1"]
    assert ask_next(read_contest({"rule": "plurality", "profile": {"ballots": []}}, unheard=3)) == []


def test_only_polls_bound_to_run_in_full_stay_on_the_record():
    assert stays_on_record(close_in_force("when_full", 0, 0.5))
    assert stays_on_record(close_in_force("when_likely", 0.05, 0.049))
    assert not stays_on_record(close_in_force("when_likely", 0.05, 0.05))
    assert not stays_on_record(close_in_force("when_settled", 0, 0.0))


@pytest.mark.parametrize("rule", ["plurality", "majority", "borda", "schulze", "dictator", "jury"])
@pytest.mark.parametrize("holder", ["v0", "v3"])
def test_no_early_close_lets_a_vetoed_candidate_win_or_passes_over_its_veto(rule, holder):
    terms = {"veto": {"voters": [holder], "against": "A"}, "candidates": "AB"}
    for marks in itertools.product("AB-", repeat=4):
        full = tally(request(marks, 4, rule, **terms))["winners"]
        assert "A" not in full or marks[int(holder[1])] == "A"
        for heard in (2, 3):
            if settled(marks[:heard], 4, rule, **terms):
                assert count(so_far(marks[:heard], 4, rule, **terms))["winners"] == full


def test_a_likely_winner_waits_for_its_veto_which_is_asked_first():
    veto = {"voters": ["v9"], "against": "A"}
    assert (likely("AAAA", veto=veto), likely("BBBB", veto=veto)) == (None, "likely")
    assert ask_next(so_far("", 10, veto=veto))[0] == "v9"


def test_a_short_list_waits_for_every_seat():
    assert (settled("AAA", 4), settled("AAA", 4, top=2)) == ("settled", None)


@pytest.mark.parametrize("rule", ["plurality", "majority"])
def test_a_count_by_field_with_a_failed_seat_is_settled_only_if_the_last_ballot_cannot_change_it(rule):
    answers = [{"answer": f'{{"a":{a},"b":{b}}}'} for a in (0, 1) for b in (0, 1)]
    terms = {"candidates": None, "options": {"by_field": True}}
    closed = [
        marks
        for heard in itertools.combinations_with_replacement(answers, 3)
        if settled(marks := [*heard, "-"], 5, rule, **terms)
    ]
    for marks in closed:
        assert len({tally(request([*marks, last], 5, rule, **terms))["winner"] for last in answers}) == 1
    assert settled([answers[0], answers[3], "-"], 4, rule, **terms) is None
