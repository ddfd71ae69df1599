import copy
import json
import random
from decimal import Decimal

import pytest

from jurybox.core.voting import RULES, InvalidInput, Limits, Seat, read_contest, read_seats, resolve_truth, tally
from tests.core.voting.elections import each, election, mark, options_for, refusal, run, sittings


@pytest.mark.parametrize(
    ("ballot", "fault"),
    [
        ("A", ": A ballot must be an object"),
        ({}, ": A ballot needs exactly one"),
        ({"choice": "A", "ranking": ["B"]}, ": A ballot needs exactly one"),
        ({"choise": "A"}, ".choise: Unknown field 'choise'. Did you mean 'choice'?"),
        ({"choice": "A", "kind": "ranking"}, ".kind: "),
        ({"choice": "Z"}, ".choice: 'Z' is not a candidate"),
        ({"choice": " "}, ".choice: A candidate's name must not be blank"),
        ({"choice": ["A"]}, ".choice: A candidate's name must be a string"),
        ({"choice": "A", "voter": "first"}, ".voter: The voter 'first' has already cast ballot 0"),
        ({"choice": "A", "reason": "\ud800"}, ".reason: A reason holds a lone surrogate"),
        ({"choice": "A", "cites": [1]}, ".cites[0]: "),
        *(
            ({"choice": "A", "weight": weight}, ".weight: ")
            for weight in [0, -1, 1.1e12, True, "2", None, float("nan"), Decimal("1e999"), Decimal("1e-999999999")]
        ),
        ({"choice": "A", "weight": Decimal("0." + "1" * 101)}, ".weight: A number may have at most 100 digits"),
        ({"ranking": "AB"}, ".ranking: A list of names"),
        ({"ranking": ["A", "B", "A"]}, ".ranking[2]: The candidate 'A' is named twice"),
        ({"ranking": ["A", ["B", "a "]]}, ".ranking[1][1]: The candidate 'a ' is named twice"),
        ({"ranking": ["A", []]}, ".ranking[1]: "),
        ({"ranking": [[["A"]]]}, ".ranking[0][0]: "),
        ({"approved": ["A", "A"]}, ".approved[1]: "),
        ({"scores": {"A": 1, "a": 2}}, ".scores.a: The candidate 'a' is named twice"),
        ({"scores": {"A": float("inf")}}, ".scores.A: The number must be finite"),
        ({"scores": {"A": 10**400}}, ".scores.A: The number is too large"),
        ({"distribution": {"A": 1.01, "B": -0.01}}, ".distribution.B: "),
        ({"distribution": {"A": 0.5, "B": 0.521}}, ".distribution: The probabilities sum to 1.021"),
        ({"distribution": {}}, ".distribution: The probabilities sum to 0"),
        (sittings("AA:A"), ".comparisons[0].second: "),
        (sittings("AB:C"), ".comparisons[0].winner: The winner must be one of the pair"),
        ({"comparisons": [{"first": "A", "second": "B"}]}, ".comparisons[0].winner: The field 'winner' is required"),
        (sittings("AB:A"), ": The rule 'plurality' reads comparisons only between two candidates"),
        ({"approved": ["A"]}, ": The rule 'plurality' cannot read a ballot of kind 'approval'"),
        ({"judgements": {"p": 1}}, ".judgements.p: "),
        ({"abstain": False}, ".abstain: "),
    ],
)
def test_a_bad_ballot_is_named_with_its_cause(ballot, fault):
    assert refusal("plurality", [{"voter": "first", "choice": "A"}, ballot], "ABC").startswith(
        f"profile.ballots[1]{fault}"
    )


@pytest.mark.parametrize(
    ("ballot", "state"),
    [
        *((ballot, "abstained") for ballot in [{"ranking": []}, {"scores": {}}, {"comparisons": []}]),
        *((ballot, "failed") for ballot in [{"choice": None}, *each("answer", None, " ", "?", "<answer>")]),
    ],
)
def test_an_empty_ballot_is_not_a_vote_and_the_result_says_how_it_was_read(ballot, state):
    result = run("plurality", [{"choice": "A"}, ballot])
    assert (result["turnout"]["counted"], result["turnout"][state], len(result["conventions"])) == (1, 1, 1)


@pytest.mark.parametrize("probabilities", [(0.49, 0.49), (0.51, 0.51)])
def test_a_distribution_within_two_hundredths_is_rescaled(probabilities):
    result = run("opinion_pool", [{"distribution": dict(zip("AB", probabilities, strict=True))}])
    assert result["scores"] == {"A": 0.5, "B": 0.5}
    assert "rescaled" in result["conventions"][0]


def test_long_decimals_are_counted_as_written():
    ballots = [{"choice": "A", "weight": 0.1}, {"choice": "B", "weight": Decimal("0.10000000000000000001")}]
    assert run("plurality", ballots)["winner"] == "B"
    assert run("plurality", [ballots[0], {"choice": "B", "weight": 0.10000000000000002}])["winner"] == "B"


def test_numbers_and_booleans_are_read_as_their_text():
    assert run("plurality", each("choice", 1, "1", True, 2.5))["scores"] == {"1": 2, "true": 1, "2.5": 1}


def test_a_name_matches_a_declared_candidate_despite_case_space_and_unicode_form():
    result = run("plurality", each("choice", " CAFE\u0301", "Ｔｅａ", "tea"), ["café", "tea"])
    assert result["scores"] == {"café": 1, "tea": 2}
    assert "read as 'café' and 'tea'" in result["conventions"][0]


def test_declared_names_that_differ_only_in_case_must_be_spelt_exactly():
    assert run("plurality", each("choice", "US"), ["us", "US"])["winner"] == "US"
    assert "could be any of" in refusal("plurality", each("choice", "Us"), ["us", "US"])
    assert "listed twice" in refusal("plurality", [], ["us", "us"])


@pytest.mark.parametrize(
    ("spellings", "name"),
    [(["YES", "yes ", " yes"], "yes"), (["strasse", "straße"], "straße"), (["yes", "Yes"], "Yes")],
)
def test_merged_spellings_are_named_by_frequency_then_length_then_code_point(spellings, name):
    for order in (spellings, spellings[::-1]):
        assert run("plurality", each("choice", *order))["scores"] == {name: len(spellings)}


def test_a_power_is_not_merged_with_its_digits():
    assert run("plurality", each("choice", "10²", "102"))["status"] == "tie"


SEVENS = each("answer", "7", "7", "seven", "The answer is 7.", "7.0", "8", "8", "8")


def test_answers_are_grouped_by_meaning_unless_matching_is_exact():
    result = run("plurality", SEVENS)
    assert result["details"]["groups"] == {"7": [0, 1, 2, 3, 4], "8": [5, 6, 7]}
    assert (result["winner"], len(result["conventions"])) == ("7", 1)
    assert run("plurality", SEVENS, options={"matching": "exact"})["winner"] == "8"
    assert run("plurality", each("answer", "a", " a", "A"), options={"matching": "exact"})["scores"] == {"a": 2, "A": 1}


@pytest.mark.parametrize("matching", ["normalised", "exact"])
def test_declared_synonyms_are_one_answer_even_through_a_chain(matching):
    options = {"matching": matching, "same": [["NYC", "New York"], ["Gotham", "New York"]]}
    assert run("plurality", each("answer", "Gotham", "NYC", "Oslo"), options=options)["scores"] == {"NYC": 2, "Oslo": 1}


def test_an_answer_joins_the_candidate_that_it_means_or_fails():
    result = run("plurality", each("answer", "The answer is (B).", "b", "Z"), "AB")
    assert (result["scores"], result["turnout"]["failed"]) == ({"A": 0, "B": 2}, 1)
    assert run("plurality", [{"answer": "seven"}, {"choice": "7"}])["scores"] == {"7": 2}


def test_a_loose_label_picks_a_letter_only_where_letters_are_the_candidates():
    ballots = each("answer", "B. Franklin", "b: Paris")
    assert run("plurality", ballots, "AB")["scores"] == {"A": 0, "B": 2}
    assert run("plurality", ballots, ["B", "Adams"])["turnout"]["failed"] == 2
    assert run("plurality", ballots, "AB", options={"matching": "exact"})["turnout"]["failed"] == 2


def test_answers_that_fit_two_named_candidates_stay_together():
    ballots = each("choice", "7", "seven") + each("answer", "7.0", "7.00")
    assert run("plurality", ballots)["scores"] == {"7": 1, "seven": 1, "7.0": 2}


@pytest.mark.parametrize(
    ("limits", "ballots", "cause"),
    [
        (Limits(ballots=2), each("choice", *"AAA"), "the limit is 2"),
        (Limits(candidates=2), each("choice", *"ABC"), "limit of 2"),
        (Limits(candidates=2), each("answer", 1, 2, 3), "limit of 2"),
        (Limits(cells=8), each("choice", *"ABC"), "cells than the limit of 8 .JURYBOX_MAX_CELLS"),
        (Limits(name_length=2), each("choice", "ABC"), "the limit is 2"),
        (Limits(text_length=2), each("answer", "ABC"), "the limit is 2"),
        (Limits(metadata_bytes=2), [], "the limit is 2"),
    ],
)
def test_each_limit_is_named(limits, ballots, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_contest(election("plurality", ballots, metadata={"a": 1}), limits)


def test_seats_come_in_the_ballots_order_and_then_the_silent():
    ballots = [
        {"voter": "a", "distribution": {"A": 0.25, "B": 0.75}},
        {"voter": "b", "abstain": "unsure"},
        {"voter": "c", **sittings("AB:A BA:B")},
    ]
    contest = read_contest(election("plurality", ballots, electorate=dict.fromkeys("deabc", 0.5)), unheard=["e"])
    assert read_seats(contest.profile) == [
        Seat("a", "counted", 0.5, {1: 1}, {0: 0.25, 1: 0.75}),
        Seat("b", "abstained", 0.5, {}),
        Seat("c", "counted", 0.5, {0: 0.5, 1: 0.5}, None, ((0, 1, 0), (1, 0, 1))),
        Seat("d", "failed", 0.5, {}),
        Seat("e", "unheard", 0.5, {}),
    ]


@pytest.mark.parametrize(
    ("data", "truth", "meant"),
    [
        (election("plurality", [], ["ship", "hold"]), " HOLD", "hold"),
        (election("plurality", each("choice", "ship")), " hold ", "hold"),
        (election("plurality", SEVENS), "\\boxed{7}", "7"),
        (election("plurality", SEVENS), 9, "9"),
        (election("plurality", each("answer", "a"), options={"matching": "exact"}), "A", "A"),
        (election("estimate_mean", each("estimate", 1)), "1.50", "1.5"),
        (election("premise_wise", [], options={"conclusion": "p"}), "Yes", "yes"),
    ],
)
def test_a_truth_is_resolved_as_a_ballot_would_be(data, truth, meant):
    assert resolve_truth(read_contest(data), truth) == meant


def test_a_truth_must_be_one_of_the_declared_candidates():
    with pytest.raises(InvalidInput, match="Did you mean 'hold'"):
        resolve_truth(read_contest(election("plurality", [], ["ship", "hold"])), "hodl")


JUNK = [None, True, 0, -1, 1e308, 5e-324, 10**400, float("nan"), Decimal("sNaN"), "", "a", "\ud800", "\0", [], [[]], {}]


def slots(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)


@pytest.mark.parametrize("rule", RULES)
def test_junk_anywhere_in_a_request_is_counted_or_refused_but_never_crashes(rule):
    rng, refused = random.Random(rule), 0
    ballots = [{"voter": f"v{at}", "weight": 2, "cites": ["x"], **mark(rule, ["A", "B"], at)} for at in range(2)]
    if RULES[rule].reads in ("choice", "pairs"):
        ballots += [{"voter": "v2", **sittings("AB:A")}, {"voter": "v3", "answer": "B"}]
    terms = {"seed": 1, "quorum": 1, "topic": "t", "metadata": {"a": [1]}, "occurred_at": "2025-01-01T00:00:00Z"}
    sound = election(rule, [*ballots, {"failed": True}], options=options_for(rule, "AB"), **terms)
    for _ in range(100):
        data = copy.deepcopy(sound)
        container, key = rng.choice(list(slots(data)))
        if isinstance(container, dict) and rng.random() < 0.2:
            container[rng.choice(["", "\ud800", "a"])] = container.pop(key)
        else:
            container[key] = rng.choice(JUNK)
        try:
            reply = tally(data)
        except InvalidInput as error:
            reply = error.faults
            refused += 1
        json.dumps(reply, allow_nan=False, ensure_ascii=False).encode()
    assert 0 < refused < 100
