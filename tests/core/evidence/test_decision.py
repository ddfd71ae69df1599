from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.evidence.actions import ACTIONS, strictness
from jurybox.core.evidence.decision import decide
from jurybox.core.evidence.panel import ReviewSeat, assign_pieces
from jurybox.core.evidence.pieces import find_pieces, with_answers
from jurybox.core.evidence.report import Context, FactCheck
from jurybox.core.evidence.source_check import audit_report

CLAIMS = {
    "sound": {"verdict": "Supported", "sources": [{"id": "S1"}]},
    "unsourced": {"verdict": "Supported"},
    "unproven": {"verdict": "Not enough evidence"},
    "contradicted": {"verdict": "Contradicted"},
    "doubted": {"verdict": "Contradicted: sources say 4%"},
}
FINDINGS = {"critical": "CRITICAL", "warning": "WARNING"}


def decision(*kinds, stakes="high", seats=(), relax=False, answers=()):
    """Each piece is named after its kind."""
    report = FactCheck(
        claims=[{"id": kind, "text": "Prices rose 4%.", **CLAIMS[kind]} for kind in kinds if kind in CLAIMS],
        findings=[{"id": kind, "severity": FINDINGS[kind]} for kind in kinds if kind in FINDINGS],
    )
    said = [{"about": about, "answer": answer, "by": None, "text": None} for about, answer in answers]
    pieces = with_answers(find_pieces(report, audit_report(report, date(2026, 1, 1))), said)
    return decide(pieces, Context(stakes=stakes, accountable="lead"), seats, relax=relax)


def panel(failed=0, **votes):
    return [ReviewSeat(action) for action, count in votes.items() for _ in range(count)] + [ReviewSeat(None)] * failed


@pytest.mark.parametrize(
    ("kinds", "high", "low", "floor"),
    [
        ([], "APPROVE", "APPROVE", None),
        (["sound", "warning"], "APPROVE", "APPROVE", None),
        (["unsourced"], "PULL_SOURCE", "PULL_SOURCE", None),
        (["unproven"], "ESCALATE", "PULL_SOURCE", None),
        (["critical"], "REWRITE", "REWRITE", "REWRITE"),
        (["contradicted"], "BLOCK", "REWRITE", "REWRITE"),
        (["contradicted", "unproven"], "BLOCK", "PULL_SOURCE", "REWRITE"),
    ],
)
def test_with_no_judges_the_action_is_the_strictest_row(kinds, high, low, floor):
    for stakes, action in (("high", high), ("low", low)):
        found = decision(*kinds, stakes=stakes)
        assert (found["action"], found["baseline"], found["floor"]) == (action, action, floor)
        assert (found["panel_added"], found["agreement"]) == (False, None)


@pytest.mark.parametrize(
    ("seats", "action", "agreement"),
    [
        (panel(REWRITE=7, APPROVE=3), "REWRITE", "stable"),
        (panel(REWRITE=6, APPROVE=3), "ESCALATE", "divided"),
        (panel(APPROVE=5, failed=4), "APPROVE", "stable"),
        (panel(APPROVE=4, failed=4), "ESCALATE", "no_quorum"),
        ([ReviewSeat("BLOCK", 7), ReviewSeat("APPROVE", 3)], "BLOCK", "stable"),
    ],
)
def test_a_verdict_needs_most_seats_and_seventy_percent_of_the_weight(seats, action, agreement):
    found = decision("sound", seats=seats)
    assert (found["action"], found["agreement"], found["panel_added"]) == (action, agreement, action != "APPROVE")


def test_a_panel_softens_the_baseline_only_when_allowed_to():
    assert decision("unproven", seats=panel(APPROVE=3))["action"] == "ESCALATE"
    assert decision("unproven", seats=panel(APPROVE=3), relax=True)["action"] == "APPROVE"
    assert decision("contradicted", seats=panel(failed=9), relax=True)["action"] == "BLOCK"


KINDS = st.sampled_from([*CLAIMS, *FINDINGS])


@given(
    kinds=st.sets(KINDS),
    stakes=st.sampled_from(["high", "low"]),
    seats=st.lists(st.builds(ReviewSeat, st.sampled_from([None, *ACTIONS]), st.integers(1, 100)), max_size=4),
    approvals=st.integers(0, 30),
    relax=st.booleans(),
    answers=st.lists(st.tuples(KINDS, st.sampled_from(["confirmed", "denied", "inconclusive"]))),
    fault=st.sampled_from(["contradicted", "doubted", "critical"]),
)
def test_no_panel_and_no_answer_approves_a_contradiction_or_a_critical_finding(
    kinds, stakes, seats, approvals, relax, answers, fault
):
    seats = seats + panel(APPROVE=approvals)
    found = decision(*kinds | {fault}, stakes=stakes, seats=seats, relax=relax, answers=answers)
    assert found["action"] != "APPROVE"
    assert relax or strictness(found["action"]) >= strictness(found["baseline"])


@pytest.mark.parametrize(
    ("kind", "replies", "action"),
    [
        ("unproven", ["confirmed"], "APPROVE"),
        ("unsourced", ["confirmed"], "APPROVE"),
        ("unproven", ["inconclusive"], "ESCALATE"),
        ("unproven", ["denied"], "BLOCK"),
        ("sound", ["denied", "confirmed"], "BLOCK"),
        ("doubted", ["confirmed"], "BLOCK"),
    ],
)
def test_an_answer_counts_as_evidence(kind, replies, action):
    assert decision(kind, answers=[(kind, reply) for reply in replies])["action"] == action


def test_questions_go_from_the_most_important_piece_to_the_least():
    answers = []
    while question := decision(*CLAIMS, *FINDINGS, answers=answers)["question"]:
        assert question["to"] == "lead"
        answers.append((question["about"], "confirmed"))
    assert [about for about, _ in answers] == ["doubted", "contradicted", "unproven", "unsourced", "critical"]


def test_an_inconclusive_piece_waits_behind_the_others():
    found = decision("unproven", "unsourced", answers=[("unproven", "inconclusive")])
    assert found["question"]["about"] == "unsourced"


def test_an_objecting_panel_turns_the_question_to_what_it_cites():
    found = decision("sound", "warning", seats=[ReviewSeat("REWRITE", cites=frozenset({"sound"}))])
    assert found["question"]["about"] == "sound"


@given(pieces=st.integers(0, 30), judges=st.integers(1, 20), seed=st.integers())
def test_each_piece_goes_to_two_fifths_of_the_judges_and_loads_are_even(pieces, judges, seed):
    dealt = assign_pieces([f"C{n}" for n in range(pieces)], [f"j{n}" for n in range(judges)], seed)
    readers = Counter(piece for hand in dealt.values() for piece in hand)
    loads = [len(hand) for hand in dealt.values()]
    assert list(readers.values()) == [(2 * judges + 4) // 5] * pieces
    assert max(loads) - min(loads) <= 1


def test_the_seed_alone_decides_the_deal():
    assert assign_pieces("abc", "vwxyz", 1) == assign_pieces("abc", "zyxwv", 1) != assign_pieces("abc", "vwxyz", 2)


def test_a_split_that_one_piece_explains_is_an_information_gap():
    dealt = assign_pieces(["sound", "unsourced", "warning"], "abcdefghi", seed=0)
    seats = [ReviewSeat("BLOCK" if "warning" in hand else "APPROVE", shown=frozenset(hand)) for hand in dealt.values()]
    found = decision("sound", "unsourced", "warning", seats=seats)
    assert (found["action"], found["agreement"]) == ("ESCALATE", "information_gap")
    assert found["must_not_miss"] == found["question"]["about"] == "warning"


def test_a_split_among_those_who_saw_the_same_is_no_gap():
    seats = [ReviewSeat(action, shown=frozenset(hand)) for action in ("BLOCK", "APPROVE") for hand in (["sound"], [])]
    assert decision("sound", seats=seats)["agreement"] == "divided"
