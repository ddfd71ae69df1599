import random
from math import factorial

import pytest

from jurybox.core.voting import InvalidInput, Limits
from jurybox.core.voting.analysis import analyse


def ranked(*orders, weights=None, **fields):
    weights = weights or [1] * len(orders)
    ballots = [{"ranking": list(order), "weight": weight} for order, weight in zip(orders, weights, strict=True)]
    return analyse({"profile": {"ballots": ballots}, **fields})


def shuffles(ballots, candidates):
    draw, names = random.Random(0), [f"c{number:03}" for number in range(candidates)]
    return [draw.sample(names, candidates) for _ in range(ballots)]


def holds(analysis, **expected):
    return {field: analysis[field] for field in expected} == expected


def test_three_rules_can_elect_three_candidates():
    analysis = ranked("ACB", "BAC", "BCA", "CAB", "CBA", weights=[6, 4, 3, 4, 2])
    assert holds(analysis["winners_by_rule"], plurality=["B"], borda=["C"], condorcet=["A"], majority=[])
    assert holds(analysis, rules_agree=False, condorcet_loser="B", agenda_wins={"A": 6, "B": 0, "C": 0}, skipped=[])


def test_rules_with_no_winner_do_not_count_as_disagreeing():
    analysis = ranked("AB", "AB", "BA")
    assert analysis["winners_by_rule"]["unanimity"] == []
    assert analysis["rules_agree"] is True


def test_burying_a_rival_pays_under_borda():
    assert ranked("ABC", "BAC", "CBA")["manipulations"] == [{"ballot": 0, "ranking": ["A", "C", "B"], "winner": "A"}]


def test_a_similar_candidate_spoils_plurality():
    analysis = ranked("LMH", "MHL", "HML", weights=[4, 2, 3], rule="plurality")
    assert analysis["spoilers"] == [{"candidate": "H", "winner": "M"}, {"candidate": "M", "winner": "H"}]
    assert holds(analysis, winner="L", single_peaked=True, axis=["H", "M", "L"])


def test_a_withdrawal_shares_out_the_probability_that_it_held():
    beliefs = [{"A": 0.8, "B": 0.2}, {"B": 0.3, "C": 0.7}]
    analysis = analyse({"rule": "opinion_pool", "profile": {"ballots": [{"distribution": p} for p in beliefs]}})
    assert holds(analysis, winner="A", spoilers=[{"candidate": "C", "winner": "B"}], manipulations=None, skipped=[])


def test_one_judge_can_go_round_in_a_circle():
    sittings = [{"first": a, "second": b, "winner": a} for a, b in ("XY", "YZ", "ZX", "XW", "YW", "ZW")]
    analysis = analyse({"profile": {"ballots": [{"comparisons": sittings}]}})
    assert holds(analysis, condorcet_winner=None, condorcet_loser="W", cycle=["X", "Y", "Z"], smith_set=["X", "Y", "Z"])
    assert holds(analysis, agenda_wins={"W": 0, "X": 8, "Y": 8, "Z": 8}, manipulations=None, skipped=[])
    assert "'borda', cannot read" in analysis["notes"][-1]


def test_weights_are_added_as_the_decimals_that_were_written():
    analysis = ranked("AB", "AB", "BA", weights=[0.1, 0.2, 0.3])
    assert holds(analysis, condorcet_winner=None, agenda_wins={"A": 2, "B": 2}, winner="A", pivotal_voters=[0, 1])


def test_ballots_keep_their_positions_among_failed_seats():
    ballots = [{"failed": True}, {"choice": "B"}, {"abstain": True}, {"choice": "A"}, {"choice": "B"}]
    assert analyse({"profile": {"ballots": ballots}})["pivotal_voters"] == [1, 4]


@pytest.mark.parametrize("declared", [{}, {"candidates": ["A"]}, {"candidates": ["A", "B"]}])
def test_no_ballots_elect_nobody(declared):
    analysis = analyse({"profile": {"ballots": [{"failed": True}], **declared}})
    assert not any(analysis["winners_by_rule"].values())
    assert not any(analysis["agenda_wins"].values())
    assert holds(analysis, rules_agree=None, condorcet_winner=None, condorcet_loser=None, winner=None, skipped=[])
    assert holds(analysis, spoilers=[], pivotal_voters=[], manipulations=[])


def test_a_lone_candidate_wins_and_does_not_also_lose():
    analysis = ranked("A", "A")
    assert holds(analysis, condorcet_winner="A", condorcet_loser=None, agenda_wins={"A": 1}, single_peaked=True)
    assert holds(analysis, rules_agree=True, spoilers=[], pivotal_voters=[], manipulations=[])


def test_estimates_have_rules_and_pivotal_voters_but_no_pairs():
    ballots = [{"estimate": value} for value in (1, 2, 2, 2, 93)]
    analysis = analyse({"rule": "estimate_median", "profile": {"ballots": ballots}})
    assert holds(analysis, winners_by_rule={"estimate_mean": ["20"], "estimate_median": ["2"]}, rules_agree=False)
    assert holds(analysis, pairwise=None, single_peaked=None, spoilers=None, pivotal_voters=[], skipped=[])


def test_judgements_are_analysed_once_a_conclusion_is_given():
    views = [(True, True), (True, False), (False, True)]
    profile = {"ballots": [{"judgements": {"right": right, "safe": safe}} for right, safe in views]}
    assert analyse({"profile": profile})["winners_by_rule"] == {}
    options = {"conclusion": {"all": ["right", "safe"]}}
    analysis = analyse({"profile": profile, "rule": "premise_wise", "options": options})
    assert holds(analysis, winner="yes", pivotal_voters=[0, 1, 2], rules_agree=False)
    assert analysis["winners_by_rule"] == {"premise_wise": ["yes"], "conclusion_wise": ["no"]}


def test_answers_are_grouped_as_the_options_say():
    profile = {"ballots": [{"answer": text} for text in ("7", "seven", "The answer is 7.", "8", "8")]}
    assert analyse({"profile": profile})["winner"] == "7"
    assert analyse({"profile": profile, "options": {"matching": "exact"}})["winner"] == "8"


def test_a_part_past_its_limit_is_named_and_the_rest_is_answered():
    analysis = ranked(*shuffles(9, 40))
    assert {"agenda_wins", "kemeny"} <= set(analysis["skipped"])
    assert analysis["agenda_wins"] is None
    assert analysis["winners_by_rule"]["kemeny"] is None
    assert analysis["manipulations"]
    assert analysis["winners_by_rule"]["schulze"]


def test_nothing_is_said_under_a_rule_that_was_skipped():
    analysis = ranked(*shuffles(3, 30), rule="kemeny")
    assert {"kemeny", "winner", "spoilers", "pivotal_voters", "manipulations"} <= set(analysis["skipped"])
    assert holds(analysis, winner=None, spoilers=None, pivotal_voters=None, manipulations=None)


def test_a_clear_condorcet_winner_needs_no_search():
    (order,) = shuffles(1, 20)
    analysis = ranked(order, order, order, rule="ranked_pairs")
    assert analysis["agenda_wins"][order[0]] == factorial(20)
    assert holds(analysis, spoilers=[], pivotal_voters=[], manipulations=[], skipped=[])


def test_a_long_hidden_axis_is_found():
    (axis,), draw, orders = shuffles(1, 60), random.Random(1), []
    for _ in range(200):
        line = axis.copy()
        orders.append([line.pop(draw.choice([0, -1])) for _ in axis][::-1])
    assert ranked(*orders, axis, axis[::-1])["axis"] in (axis, axis[::-1])


@pytest.mark.parametrize(
    ("fields", "loc", "words"),
    [
        ({"axis": ["A", "B"]}, ("axis",), "lacks 'C'"),
        ({"axis": ["A", "B", "a"]}, ("axis", 2), "twice"),
        ({"axis": ["A", "B", "D"]}, ("axis", 2), "not a candidate"),
        ({"rule": "approval"}, ("profile", "ballots", 0), "cannot read"),
        ({"rule": "jury"}, ("rule",), "calibration"),
        ({"rule": "dictator"}, ("options", "voter"), "required"),
        ({"rules": "borda"}, ("rules",), "Did you mean 'rule'"),
    ],
)
def test_a_bad_request_names_its_fault(fields, loc, words):
    with pytest.raises(InvalidInput) as refusal:
        ranked("ABC", **fields)
    (fault,) = refusal.value.faults
    assert fault.loc == loc
    assert words in fault.msg


def test_the_limits_of_an_election_apply():
    with pytest.raises(InvalidInput, match="limit is 1"):
        analyse({"profile": {"ballots": [{"choice": "A"}] * 2}}, Limits(ballots=1))
