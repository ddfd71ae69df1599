import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from jurybox.core.voting import RULES, ElectionRequest, InvalidInput, count, describe_rules, read_contest, tally
from tests.core.voting.elections import each, election, mark, options_for, ranked, refusal, run

GATE = [{"voter": "security", "choice": "approve"}, {"voter": "speed", "choice": "reject"}]


def test_a_split_gate_with_a_timeout_explains_itself():
    assert run("majority", [*GATE, {"voter": "style", "failed": "timeout"}], ["approve", "reject"]) == {
        "rule": "majority",
        "status": "no_winner",
        "reason": "no_majority",
        "winners": [],
        "winner": None,
        "ranking": ["approve", "reject"],
        "tiers": [["approve", "reject"]],
        "scores": {"approve": 1, "reject": 1},
        "tie_break": "none",
        "note": "No candidate has more than half of the 3 seats. 1 seat failed. "
        "The missing votes could change the result.",
        "turnout": {"seats": 3, "counted": 2, "abstained": 0, "failed": 1, "unheard": 0, "missing_could_change": True},
        "conventions": [],
        "details": {},
    }


def test_a_tie_break_picks_but_does_not_hide():
    result = run("plurality", GATE[::-1], tie_break="lexicographic")
    assert (result["status"], result["winners"], result["winner"]) == ("tie", ["approve", "reject"], "approve")
    assert run("plurality", GATE)["winner"] is None


def test_a_random_tie_break_is_fair_and_follows_sha_256_for_ever():
    picks = [run("plurality", each("choice", *"CBA"), tie_break="random", seed=seed)["winner"] for seed in range(300)]
    assert "".join(picks[:12]) == "BABCCABBBAAB"
    assert min(Counter(picks).values()) > 75


def test_a_seed_is_drawn_only_when_needed_and_is_returned():
    data = election("plurality", GATE, tie_break="random")
    assert tally(data, draw_seed=lambda: 7) == tally(data | {"seed": 7}, draw_seed=pytest.fail)
    assert tally(data, draw_seed=lambda: 7)["seed"] == 7
    assert "seed" not in tally(election("plurality", GATE), draw_seed=pytest.fail)
    assert read_contest(election("stv", GATE, options={"internal_ties": "random"})).needs_seed
    assert refusal("plurality", GATE, tie_break="random").startswith("seed:")


def test_a_quorum_counts_ballots_not_weight():
    ballots = [{"choice": "ship", "weight": 9}, {"abstain": True}]
    assert run("plurality", ballots, quorum=2)["reason"] == "no_quorum"
    assert run("plurality", ballots, quorum=1)["winner"] == "ship"


def test_a_silent_voter_is_a_failed_seat_that_keeps_its_weight():
    ballots = [{"voter": "a", "choice": "ship"}, {"voter": "b", "choice": "ship"}]
    assert run("majority", ballots, electorate=["a", "b", "c"])["winner"] == "ship"
    result = run("majority", ballots, electorate={"a": 1, "b": 1, "lead": 3})
    assert (result["reason"], result["turnout"]["failed"]) == ("no_majority", 1)


def test_unheard_seats_stay_in_the_denominator():
    result = count(read_contest(election("majority", each("choice", "A", "A")), unheard=2))
    assert (result["reason"], result["turnout"]["unheard"], result["turnout"]["failed"]) == ("no_majority", 2, 0)
    with pytest.raises(InvalidInput, match="Only a silent voter"):
        read_contest(election("majority", GATE, electorate=["security", "speed"]), unheard=["speed"])


@pytest.mark.parametrize("ballot", [{}, {"voter": "stranger"}, {"voter": "a", "weight": 1}])
def test_an_electorate_admits_only_its_own_voters_at_its_own_weights(ballot):
    assert refusal("plurality", [{"choice": "A", **ballot}], electorate=["a"]).startswith("profile.ballots[0].")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("tiebreak", "none"),
        ("electorate", ["a", "a"]),
        ("electorate", {"a": 0}),
        ("quorum", "2"),
        ("seed", True),
        ("panel", "no spaces"),
        ("panel", "newline\n"),
        ("topic", "t" * 257),
        ("metadata", {"a": [float("nan")]}),
        ("metadata", {"a": ["\ud800"]}),
        ("occurred_at", "2025-01-01T00:00:00"),
        ("occurred_at", "0001-01-01T00:00:00+01:00"),
        ("candidate_info", {"Z": {"author": "a"}}),
        ("candidate_info", {"A": {"length": -1}}),
        ("options", {"internal_ties": "all"}),
    ],
)
def test_a_bad_term_is_named(field, value):
    assert refusal("plurality", [], "AB", **{field: value}).startswith(field)


def test_a_time_is_kept_in_utc():
    request = read_contest(election("plurality", [], occurred_at="2025-01-01T02:00:00+02:00")).request
    assert request.occurred_at == datetime(2025, 1, 1, tzinfo=UTC)


def test_working_that_would_fill_gigabytes_is_left_out_and_the_result_says_so():
    answers = each("answer", *(f"{index} {'x' * 15_000}" for index in range(50)))
    result = run("copeland", answers, options={"matching": "exact"})
    assert (len(result["winners"]), result["details"]["pairwise"]) == (50, None)
    assert "too large" in result["conventions"][-1]


def test_only_small_counts_are_light():
    assert read_contest(election("plurality", each("choice", *"ABCDEFGHI"))).is_light
    assert not read_contest(election("kemeny", each("choice", *"ABCDEFGHI"))).is_light
    assert not read_contest(election("plurality", each("choice", *"AB" * 5_000))).is_light


def test_a_sound_request_for_each_rule_fits_the_schemas():
    whole = Draft202012Validator(ElectionRequest.model_json_schema())
    for rule in describe_rules():
        options = options_for(rule["name"], "AB")
        whole.validate(election(rule["name"], [mark(rule["name"], ["A", "B"], 1)], options=options))
        Draft202012Validator(rule["options"]).validate(options)
        assert not Draft202012Validator(rule["options"]).is_valid(options | {"nonsense": 1})
    assert not whole.is_valid(election("plurality", [{"choise": "A"}]))
    json.dumps(describe_rules(), allow_nan=False)


def test_the_manual_lists_every_rule():
    manual = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
    rows = [line for line in manual.partition("| Reads | Rules |")[2].partition("\n\n")[0].splitlines() if line]
    assert {name for row in rows for name in row.split("`")[1::2]} >= RULES.keys()


def test_silent_seats_count_as_failed_ballots_do():
    request = election("majority", "A A B")
    listed = run("majority", [*ranked("A A B"), *[{"failed": True}] * 2])
    assert tally(request | {"profile": request["profile"] | {"silent": 2}}) == listed
