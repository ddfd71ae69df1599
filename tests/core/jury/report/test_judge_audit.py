from pytest import approx

from jurybox.core.voting import read_contest
from tests.core.jury.panels import report
from tests.core.jury.report.panels import judge, records, warned
from tests.core.observations import election_of

LONG_A = {"candidates": ["A", "B"], "lengths": {"A": 900, "B": 100}}
MY_A = {"candidates": ["A", "B"], "authors": {"A": "me", "B": "someone"}}


def tournament(*sittings, truth=None, **fields):
    """One judge's ballot. Each sitting is the first shown, the second, and the winner or `=`."""
    comparisons = [{"first": a, "second": b, "winner": None if won == "=" else won} for a, b, won in sittings]
    request = {"rule": "copeland", "profile": {"ballots": [{"voter": "j", "comparisons": comparisons}]}, **fields}
    return election_of(read_contest(request), truth)


def test_slots_flips_and_consistent_accuracy_each_have_their_own_denominator():
    history = [
        tournament("ABA", "BAA", truth="A"),
        tournament("ABB", "BAB", truth="A"),
        tournament("ABA", "BAA", truth="A"),
        tournament("ABA", "BAB", truth="A"),
        tournament("ABA", "BA=", truth="A"),
        tournament("ABA", truth="A"),
    ]
    entry = judge(report(history), "j")
    assert (entry["first_slot_rate"], entry["flip_rate"], entry["consistent_accuracy"]) == approx((0.7, 0.4, 2 / 3))
    assert entry["cycle_rate"] is entry["longer_rate"] is entry["self_preference"] is None


def test_a_judge_that_always_picks_the_first_slot_is_named():
    found = report([tournament("ABA", "BAB", truth="A")] * 20)
    assert (judge(found, "j")["flip_rate"], judge(found, "j")["consistent_accuracy"]) == (1, None)
    assert warned(found, "j has a position bias", "first in 100%")


def test_cycles_are_counted_among_the_triples_that_were_judged_whole():
    ballot = tournament("ABA", "BCB", "CAC", "ADA", "BD=", "DED")  # ABC is a cycle, ABD is not, and the rest are open.
    found = report([ballot] * 20)
    assert judge(found, "j")["cycle_rate"] == 0.5
    assert warned(found, "intransitive")


def test_a_longer_answer_that_is_better_is_no_bias():
    rows = [{**LONG_A, "gold": gold, "votes": {"fair": gold, "wordy": "A"}} for gold in "AAAB" * 25]
    found = report(records(rows))
    assert (judge(found, "fair")["longer_rate"], judge(found, "fair")["length_bias"]) == (0.75, 0)
    assert (judge(found, "wordy")["longer_rate"], judge(found, "wordy")["length_bias"]) == (1, 0.25)
    assert [warning.split()[0] for warning in found["warnings"] if "length bias" in warning] == ["wordy"]


def test_with_no_outcomes_length_is_held_against_the_other_judges():
    found = report(records({**LONG_A, "votes": {"a": vote, "b": vote, "wordy": "A"}} for vote in "AB" * 20))
    assert judge(found, "wordy")["length_bias"] == 0.5
    assert warned(found, "wordy has a length bias", "the others")


def test_length_is_judged_pair_by_pair_and_only_where_both_are_known_and_differ():
    info = {"A": {"length": 3}, "B": {"length": 2}, "C": {"length": 2}, "D": {"author": "x"}}
    entry = judge(report([tournament("ABA", "ACC", "BCB", "ADA", truth="C", candidate_info=info)]), "j")
    assert (entry["longer_rate"], entry["length_bias"]) == (0.5, 0)


def test_self_preference_is_the_excess_over_the_other_judges():
    found = report(records({**MY_A, "votes": {"me": "A", "a": vote, "b": "B"}} for vote in "AB" * 20))
    assert (judge(found, "me")["own_win_rate"], judge(found, "me")["self_preference"]) == (1, 0.75)
    assert judge(found, "a")["self_preference"] is None
    assert warned(found, "me shows self-preference")


def test_a_judge_whose_own_work_is_the_better_is_not_accused():
    rows = [{**MY_A, "gold": "A", "votes": {"me": "A", "other": vote}} for vote in "AB" * 20]
    assert not warned(report(records(rows)), "self-preference")
