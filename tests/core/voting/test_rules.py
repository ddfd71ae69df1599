"""Elections small enough to check by hand."""

import math
import random
from decimal import Decimal

import pytest

from jurybox.core.voting import RULES, JuryVerdict, WorkLimitExceeded, count, read_contest
from tests.core.voting.elections import each, election, ranked, refusal, run, sittings

THREE_WINNERS = "6:ACB 4:BAC 3:BCA 4:CAB 2:CBA"
CYCLE = "ABC BCA CAB"
FORTY_FIVE = "5:ACBED 5:ADECB 8:BEDAC 3:CABED 7:CAEBD 2:CBADE 7:DCEBA 8:EBADC"
FAILED = {"failed": "timeout"}


@pytest.mark.parametrize(
    ("rule", "ballots", "winners"),
    [
        ("plurality", THREE_WINNERS, "B"),
        ("borda", THREE_WINNERS, "C"),
        ("condorcet", THREE_WINNERS, "A"),
        ("majority", THREE_WINNERS, ""),
        ("ranked_pairs", FORTY_FIVE, "A"),
        ("minimax", FORTY_FIVE, "E"),
        ("stv", "3:ABC 2:BCA 2:CBA", "BC"),
        ("stv", "4:XYZ 3:YZX 2:ZYX", "Y"),
        ("borda", "3:XYZ 2:YZX", "Y"),
        ("plurality", "0.1:AB 0.2:AB 0.3:BA", "AB"),
        ("copeland", "0.1:AB 0.2:AB 0.3:BA", "AB"),
        ("plurality", "1e12:AB 1e12:BA 1e-10:BA", "B"),
        *((rule, CYCLE, "ABC") for rule in ["stv", "schulze", "minimax", "ranked_pairs", "kemeny", "bradley_terry"]),
    ],
)
def test_winners(rule, ballots, winners):
    assert run(rule, ballots)["winners"] == list(winners)


@pytest.mark.parametrize(
    ("rule", "ballots", "scores"),
    [
        ("plurality", THREE_WINNERS, [6, 7, 6]),
        ("borda", THREE_WINNERS, [20, 16, 21]),
        ("copeland", THREE_WINNERS, [2, 0, 1]),
        ("minimax", THREE_WINNERS, [0, -5, -1]),
        ("stv", "3:AB 2:(BC)", [3, 1, 1]),
        ("borda", "A(BC) BAC", [3, 2.5, 0.5]),
        ("borda", "A", [2, 0.5, 0.5]),
        ("borda", each("distribution", {"C": 1}, {"C": 1}, {"B": 0.5, "A": 0.5}), [2.5, 2.5, 4]),
        ("maximal_lottery", "4:ABC 3:BCA 2:CAB", [5 / 9, 1 / 9, 3 / 9]),
        ("maximal_lottery", "ABC BAC", [0.5, 0.5, 0]),
        ("approval", each("approved", ["A", "B"], ["B"], []), [1, 2, 0]),
        ("opinion_pool", each("distribution", *[{"A": 0.55, "B": 0.45}] * 2, {"A": 0.1, "B": 0.9}), [0.4, 0.6, 0]),
        ("score_mean", each("scores", {"A": 8, "B": 7}, {"A": 9, "B": 7}, {"B": 7}), [8.5, 7, None]),
        ("score_median", each("scores", {"A": 7, "B": -6}, {"A": 7, "B": -5}, {"A": 0}), [7, -5.5, None]),
    ],
)
def test_scores(rule, ballots, scores):
    assert run(rule, ballots, "ABC")["scores"] == pytest.approx(dict(zip("ABC", scores, strict=True)))


def test_orders():
    assert run("schulze", FORTY_FIVE)["ranking"] == list("EACBD")
    assert run("kemeny", THREE_WINNERS)["ranking"] == list("ACB")
    assert run("plurality", THREE_WINNERS)["tiers"] == [["B"], ["A", "C"]]
    assert run("score_mean", each("scores", {"B": -1}), "AB")["tiers"] == [["B"], ["A"]]


def test_a_cycle_is_shown_and_a_level_pair_is_not_one():
    result = run("condorcet", CYCLE)
    assert (result["reason"], result["details"]["cycle"]) == ("cycle", ["A", "B", "C"])
    assert run("condorcet", "AB BA")["reason"] == "pairwise_tie"


@pytest.mark.parametrize(("agenda", "winner"), [("ABC", "C"), ("BCA", "A"), ("ACB", "B")])
def test_in_a_cycle_the_agenda_picks_the_winner(agenda, winner):
    assert run("sequential", CYCLE, options={"agenda": list(agenda)})["winner"] == winner


@pytest.mark.parametrize(("agenda", "cause"), [("AB", "omits 'C'"), ("ABCa", "twice"), ("ABCD", "not a candidate")])
def test_an_agenda_must_name_every_candidate_once(agenda, cause):
    assert cause in refusal("sequential", CYCLE, options={"agenda": list(agenda)})


def test_failed_seats_stay_in_the_denominator_and_abstentions_leave_it():
    votes = each("choice", "yes", "yes", "no")
    assert run("majority", [*votes, FAILED])["reason"] == "no_majority"
    assert run("majority", [*votes, {"abstain": True}])["winner"] == "yes"
    assert run("threshold", votes, options={"min_share": "2/3"})["winner"] == "yes"
    assert run("threshold", votes, options={"min_share": 0.667})["reason"] == "threshold_not_met"
    assert run("threshold", [*votes, FAILED], options={"min_share": "2/3"})["reason"] == "threshold_not_met"
    assert run("threshold", [*votes, FAILED], options={"min_weight": 2})["winner"] == "yes"
    assert run("unanimity", [*votes[:2], FAILED])["reason"] == "threshold_not_met"


@pytest.mark.parametrize(
    "options",
    [{}, {"min_weight": 2, "min_share": 0.5}, {"min_weight": 0}, *each("min_share", "1/0", "3/2", "half", 0, True)],
)
def test_a_threshold_needs_one_sound_bar(options):
    assert refusal("threshold", "AB", options=options).startswith("options")


@pytest.mark.parametrize("candidates", [None, "AB"])
def test_where_nobody_is_approved_nobody_wins(candidates):
    assert run("approval", [{"approved": []}], candidates, tie_break="lexicographic")["reason"] == "threshold_not_met"


@pytest.mark.parametrize("ballot", [{"ranking": ["C"]}, {"scores": {"C": 0}}, {"distribution": {"C": 1, "B": 0}}])
def test_a_runoff_ballot_is_exhausted_rather_than_passed_to_a_candidate_that_it_left_out(ballot):
    last = run("stv", [*ranked("3:A 2:B"), ballot])["details"]["rounds"][-1]
    assert last["scores"] == {"A": 3, "B": 2}


@pytest.mark.parametrize("rule", ["stv", "ranked_pairs"])
def test_one_branch_is_followed_only_on_request_and_the_result_says_so(rule):
    result = run(rule, CYCLE, options={"internal_ties": "lexicographic"})
    assert result["winners"] == ["A"]
    assert "lexicographic order" in result["conventions"][-1]
    drawn = {run(rule, CYCLE, options={"internal_ties": "random"}, seed=seed)["winner"] for seed in range(20)}
    assert drawn == set("ABC")


@pytest.mark.parametrize("rule", ["stv", "ranked_pairs"])
def test_every_branch_of_a_large_symmetric_cycle_is_followed(rule):
    ballots = [{"ranking": [str((start + place) % 24) for place in range(24)]} for start in range(24)]
    assert len(run(rule, ballots)["winners"]) == 24


def test_a_runoff_among_many_single_votes_is_a_tie():
    assert len(run("stv", each("choice", *range(200)))["winners"]) == 200


def shuffled_ballots(voters, candidates):
    rng, names = random.Random(1), [f"c{index}" for index in range(candidates)]
    return [{"ranking": rng.sample(names, candidates)} for _ in range(voters)]


@pytest.mark.parametrize("rule", ["stv", "ranked_pairs"])
def test_past_the_work_limit_the_refusal_names_the_option_that_helps(rule, monkeypatch):
    monkeypatch.setattr(f"jurybox.core.voting.rules.{rule}._STEPS_FOR_ALL_BRANCHES", 100)
    assert refusal(rule, shuffled_ballots(20, 30)).startswith("options.internal_ties:")


def test_schulze_keeps_its_winners_when_only_the_full_order_is_too_much_work(monkeypatch):
    ballots = shuffled_ballots(9, 30)
    winners = run("schulze", ballots)["winners"]
    monkeypatch.setattr("jurybox.core.voting.rules.schulze._STEPS", 5_000)
    result = run("schulze", ballots)
    assert (result["winners"], result["tiers"]) == (winners, None)


def test_kemeny_is_exact_on_a_cycle_of_eighteen_and_refuses_what_it_cannot_solve():
    names = [f"c{index:02}" for index in range(18)]
    chain = [
        {"comparisons": [{"first": a, "second": b, "winner": a}]}
        for a, b in zip(names, names[1:] + names[:1], strict=True)
    ]
    assert run("kemeny", chain[:-1] * 2 + chain[-1:])["ranking"] == names
    with pytest.raises(WorkLimitExceeded, match="exceeds its work limit"):
        run("kemeny", shuffled_ballots(9, 40))


def test_many_ballots_are_tallied_exactly_whatever_their_weights():
    ballots = [{"ranking": ranking, "weight": 1e12} for ranking in (["A", "B"], ["B", "A"])] * 500
    assert run("condorcet", [*ballots, {"ranking": ["B", "A"], "weight": 1e-300}])["winner"] == "B"


def test_a_verdict_that_flips_with_the_order_counts_for_neither():
    for rule in ("plurality", "borda", "opinion_pool", "copeland", "bradley_terry"):
        assert run(rule, [sittings("PQ:P QP:Q")] * 4)["winners"] == ["P", "Q"]
    assert run("plurality", [sittings("PQ:Q QP:-")])["winners"] == ["Q"]


def test_unseen_pairs_are_not_losses():
    chain = [sittings("ea:e ab:a ac:a ad:a")]
    assert run("condorcet", chain)["reason"] == "pairwise_tie"
    assert run("bradley_terry", chain)["winner"] == "e"
    assert run("bradley_terry", [sittings("ab:a cd:c")])["reason"] == "disconnected"


@pytest.mark.parametrize("weight", [1e-10, 1, 1e12])
def test_bradley_terry_keeps_both_order_and_ties_at_any_scale(weight):
    assert run("bradley_terry", f"{weight}:ABCD {weight}:ACBD")["tiers"] == [["A"], ["B", "C"], ["D"]]


def test_the_log_pool_heeds_a_near_veto_down_to_its_floor():
    ballots = each("distribution", *[{"A": 0.9, "B": 0.1}] * 2, {"B": 1})
    assert run("log_pool", ballots)["winner"] == "B"
    assert run("log_pool", ballots, options={"floor": 0.1})["winner"] == "A"


def test_a_pool_of_distributions_with_countless_different_sums_still_finds_a_tie():
    rng = random.Random(0)
    pairs = [(0.3 + rng.random() / 100, 0.7 - rng.random() / 100) for _ in range(200)]
    result = run("opinion_pool", [{"distribution": {"A": a, "B": b}} for pair in pairs for a, b in (pair, pair[::-1])])
    assert result["scores"] == {"A": 0.5, "B": 0.5}
    assert result["status"] == "tie"
    assert "700 decimal places" in result["conventions"][-1]


def test_an_estimate_is_a_value_and_its_text():
    result = run("estimate_median", each("estimate", 2, 2, 3, 5, 500))
    assert (result["value"], result["winner"]) == (3, "3")
    assert run("estimate_mean", each("estimate", 0.1, 0.2))["winner"] == "0.15"
    assert run("estimate_mean", each("estimate", 1.7e308, 1.7e308))["value"] == 1.7e308
    assert run("estimate_mean", each("estimate", 1), quorum=2)["value"] is None


JUDGES = [{"voter": "a", "choice": "bug"}, {"voter": "b", "choice": "clean"}, {"voter": "c", "choice": "clean"}]


def test_an_expert_outweighs_two_until_they_pass_three_in_four():
    def weighed(b, c):
        return run("log_odds", JUDGES, options={"accuracy": {"a": 0.9, "b": b, "c": c}})

    assert weighed(0.7, 0.6)["winner"] == "bug"
    assert weighed(0.75, 0.75)["status"] == "tie"
    assert weighed(0.8, 0.8)["winner"] == "clean"
    assert weighed(0.2, Decimal("0.5"))["details"]["weights"] == pytest.approx(
        {"a": math.log(9), "b": -math.log(4), "c": 0}
    )
    assert "'c'" in refusal("log_odds", JUDGES, options={"accuracy": {"a": 0.9, "b": 0.7}})
    assert "strictly" in refusal("log_odds", JUDGES, options={"accuracy": {"a": 1, "b": 0.7, "c": 0.7}})


def test_a_dictator_overrules_the_others_and_nobody_stands_in():
    result = run("dictator", JUDGES, options={"voter": "a"})
    assert (result["winner"], result["details"]["overruled"]) == ("bug", ["b", "c"])
    assert run("dictator", JUDGES, options={"voter": "d"})["reason"] == "judge_absent"


def test_the_discursive_dilemma():
    ballots = each("judgements", {"p": True, "q": False}, {"p": False, "q": True}, {"p": True, "q": True})
    options = {"conclusion": {"all": ["p", "q"]}}
    by_premise, by_conclusion = (run(rule, ballots, options=options) for rule in ("premise_wise", "conclusion_wise"))
    assert (by_premise["winner"], by_conclusion["winner"]) == ("yes", "no")
    assert by_premise["details"] == by_conclusion["details"] == {"premises": {"p": True, "q": True}, "dilemma": True}


def test_a_premise_may_be_respelt_like_a_candidate_unless_that_is_ambiguous():
    result = run("premise_wise", each("judgements", {"Tested ": True}), options={"conclusion": "tested"})
    assert result["winner"] == "yes"
    assert result["conventions"] == ["Premises were matched despite case, spacing or Unicode form: 'Tested '."]
    ambiguous = each("judgements", {"Tested": True, "TESTED": False})
    assert "needs the premise 'tested'" in refusal("premise_wise", ambiguous, options={"conclusion": "tested"})


def test_a_tied_premise_makes_a_tie_only_where_it_matters():
    ballots = each("judgements", {"p": True, "q": True}, {"p": False, "q": True})
    for conclusion, status in [
        ("p", "tie"),
        ({"any": ["p", "q"]}, "decided"),
        ({"any": ["p", {"not": "p"}]}, "decided"),
    ]:
        assert run("premise_wise", ballots, options={"conclusion": conclusion})["status"] == status


@pytest.mark.parametrize(
    ("conclusion", "fault"),
    [
        ({"all": ["p", "r"]}, "profile.ballots[0].judgements: The conclusion needs the premise 'r'"),
        ({"all": []}, "options.conclusion.all:"),
        ({"all": [{"nott": "p"}]}, "options.conclusion.all[0].nott: Unknown field 'nott'. Did you mean 'not'?"),
        ({"all": ["p"] * 500}, "options.conclusion: A conclusion may have at most 200 terms."),
        (None, "options.conclusion:"),
    ],
)
def test_a_conclusion_must_be_a_formula_over_the_judged_premises(conclusion, fault):
    assert refusal("premise_wise", each("judgements", {"p": True}), options={"conclusion": conclusion}).startswith(
        fault
    )


def test_an_uncalibrated_jury_pools_equally_and_certifies_nothing():
    ballots = [{"choice": "A", "weight": 9}, {"distribution": {"A": 0.2, "B": 0.8}}, {"choice": "B"}]
    result = run("jury", ballots)
    assert (result["scores"], result["confidence"]) == ({"A": 0.4, "B": 0.6}, None)
    assert "no calibration" in result["note"]
    result = run("jury", ballots, options={"max_error": 0.1}, tie_break="lexicographic")
    assert [result[key] for key in ("status", "reason", "winners", "winner")] == [
        "escalate",
        "not_certified",
        ["B"],
        None,
    ]


def test_a_calibrated_jury_reports_its_models_verdict():
    class TrustsTheFirstVoter:
        def weigh(self, profile, topic, system, max_error):
            return JuryVerdict(
                [0.7, 0.3], [[0], [1]], 0.7, max_error and "low_confidence", topic, [], {"calibration": 4}
            )

    result = count(read_contest(election("jury", JUDGES, topic="law")), calibration=TrustsTheFirstVoter())
    assert [result[key] for key in ("winner", "confidence", "note", "details")] == [
        "bug",
        0.7,
        "law",
        {"calibration": 4},
    ]
    cautious = read_contest(election("jury", JUDGES, options={"max_error": 0.1}))
    assert count(cautious, calibration=TrustsTheFirstVoter())["status"] == "escalate"


@pytest.mark.parametrize("rule", RULES)
def test_an_option_of_no_rule_is_refused(rule):
    with pytest.raises(ValueError, match="Unknown field 'nonsense'"):
        run(rule, [], options={"nonsense": 1})


def test_many_sittings_of_one_pair_point_to_the_leaderboard():
    assert "leaderboard" in run("bradley_terry", [sittings("AB:A BA:A AB:B " * 10)])["note"]
    assert run("bradley_terry", [sittings("AB:A BA:A")])["note"] is None
