import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.voting import RULES
from tests.core.voting.elections import each, has_candidates, mark, options_for, refusal, run, sittings

VETO = {"voters": ["security"], "against": "approve"}
GATE = ["approve", "reject"]


def gate(security, *others, rule="majority", **fields):
    ballots = [] if security is None else [{"voter": "security", **security}]
    return run(rule, ballots + each("choice", *others), GATE, veto=VETO, **fields)


@pytest.mark.parametrize(
    ("ballot", "fate", "could_change"),
    [
        ({"choice": "reject"}, "vetoed it", False),
        ({"ranking": [GATE]}, "vetoed it", False),
        ({"abstain": True}, "abstained", False),
        ({"failed": "timeout"}, "failed", True),
        (None, "sent no ballot", False),
    ],
)
def test_anything_but_a_ballot_for_it_alone_stops_a_majority(ballot, fate, could_change):
    result = gate(ballot, "approve", "approve")
    assert (result["status"], result["reason"], result["winners"]) == ("no_winner", "vetoed", [])
    assert f"'security' {fate}" in result["note"]
    assert result["turnout"]["missing_could_change"] is could_change


def test_a_veto_forces_nothing_through_and_changes_nothing_where_it_agrees():
    assert gate({"choice": "approve"}, "reject", "reject")["winner"] == "reject"
    assert gate({"choice": "approve"}, "approve", "reject")["winner"] == "approve"
    assert gate({"choice": "reject"}, "approve", "reject")["winner"] == "reject"


def test_a_veto_outranks_an_escalation():
    result = gate({"choice": "reject"}, "approve", "approve", rule="jury", options={"max_error": 0.1})
    assert (result["status"], result["reason"], result["confidence"]) == ("no_winner", "vetoed", None)


def test_a_veto_finds_its_candidate_however_the_ballots_spell_it():
    for field, spelling in (("choice", "APPROVE"), ("answer", "The answer is **approve**.")):
        ballots = [{"voter": "security", field: "reject"}, *each(field, spelling, spelling)]
        assert run("plurality", ballots, veto=VETO)["reason"] == "vetoed"
    assert "played no part" in run("plurality", each("choice", "ship"), veto=VETO)["conventions"][0]


@pytest.mark.parametrize(("verdicts", "winner"), [("AB:A AC:A", "A"), ("AB:A", None), ("AB:A AC:-", None)])
def test_comparisons_back_a_candidate_only_by_preferring_it_to_every_rival(verdicts, winner):
    ballots = [{"voter": "v", **sittings(verdicts)}, {"ranking": list("ABC"), "weight": 5}]
    assert run("copeland", ballots, veto={"voters": ["v"], "against": "A"})["winner"] == winner


@pytest.mark.parametrize(("scores", "winner"), [({"approve": 0}, None), ({"approve": 6, "reject": 5}, "approve")])
def test_a_score_backs_a_candidate_only_beside_a_lower_one(scores, winner):
    ballots = [{"voter": "security", "scores": scores}, {"scores": {"approve": 9, "reject": 1}}]
    assert run("score_mean", ballots, GATE, veto=VETO)["winner"] == winner


def test_a_veto_against_a_misspelt_name_says_what_was_meant():
    result = run("majority", each("choice", "approve"), veto=VETO | {"against": "aprove"})
    assert result["conventions"] == ["No ballot names 'aprove', so the veto played no part. Did you mean 'approve'?"]


def test_a_gate_that_could_not_hold_is_refused():
    assert refusal("majority", [], ["yes", "no"], veto=VETO).startswith("veto.against: 'approve' is not a candidate.")
    assert refusal("majority", [], GATE, veto=VETO, electorate=["secure"]).startswith("veto.voters[0]:")
    assert refusal("estimate_mean", [], veto=VETO).startswith("veto:")


@pytest.mark.parametrize(
    ("votes", "size", "selected", "tied", "places"),
    [("aaabbccddE", 3, "a", "bcd", 2), ("aaabbc", 2, "ab", "", 0), ("bbaac", 2, "ab", "", 0), ("aab", 5, "ab", "", 0)],
)
def test_a_short_list_shows_a_tie_across_its_cut(votes, size, selected, tied, places):
    top = run("plurality", each("choice", *votes), top=size, tie_break="lexicographic")["top"]
    assert top == {"selected": list(selected), "tied": list(tied), "places": places}


def test_too_few_ballots_make_no_short_list():
    assert run("plurality", each("choice", "a"), top=1, quorum=2)["top"] is None


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_that_gives_no_order_refuses_a_short_list(rule):
    ballots, terms = [{"voter": "v0", **mark(rule, list("ABC"), 1)}], {"options": options_for(rule, "ABC")}
    if run(rule, ballots, **terms)["tiers"] is None:
        assert refusal(rule, ballots, top=1, **terms).startswith("top:")
    else:
        assert run(rule, ballots, top=1, **terms)["top"] is not None


@given(
    rule=st.sampled_from([name for name, rule in RULES.items() if rule.reads != "estimate"]),
    seats=st.lists(st.tuples(st.permutations("ABC"), st.integers(0, 7)), min_size=1, max_size=5),
    tie_break=st.sampled_from(["none", "lexicographic", "random"]),
    holder=st.sampled_from(["dissents", "failed", "abstain"]),
)
def test_no_rule_or_tie_break_lets_a_vetoed_candidate_win(rule, seats, tie_break, holder):
    against = "A" if has_candidates(rule) else "yes"
    ballots = [{"voter": f"v{seat}", **mark(rule, *said)} for seat, said in enumerate(seats)]
    ballots.append({"voter": "v9", **(mark(rule, list("BAC"), 0) if holder == "dissents" else {holder: True})})
    terms = {"options": options_for(rule, "ABC"), "tie_break": tie_break, "seed": 1}
    terms |= {"top": 2 if RULES[rule].gives_order else None, "candidates": "ABC" if has_candidates(rule) else None}
    free = run(rule, ballots, **terms)
    result = run(rule, ballots, veto={"voters": ["v9"], "against": against}, **terms)
    top = result.get("top") or {"selected": [], "tied": []}
    assert against not in [result["winner"], *result["winners"], *top["selected"], *top["tied"]]
    assert result["winners"] == ([] if against in free["winners"] else free["winners"])
