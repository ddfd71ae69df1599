import json

import pytest

from jurybox.core.decisions import Decisions, ExpectedReply, JsonReply, ToolCalls, decision_in
from jurybox.core.errors import InvalidInput
from tests.core.decisions import test_decisions as given
from tests.core.decisions.test_decisions import FLAG, LEVEL, NUMBER, PAY, TEXT, array, calls, reasoned, record


def about(schema, *values):
    return reasoned(values), ExpectedReply(True, record(why=TEXT, it=schema))


def call(name, **arguments):
    return {"tool_calls": [{"name": name, "arguments": arguments}]}


ONE, FLAGS = about(LEVEL, "low", "high", "high"), about(FLAG, True, False)
TWO = about(record(ok=FLAG, level=LEVEL), {"ok": True, "level": "low"}, {"ok": False, "level": "low"})
AMOUNTS = about(record(ok=FLAG, amount=NUMBER), {"ok": True, "amount": 900}, {"ok": True, "amount": 9})
TAGS = about(array(LEVEL), ["low", "high"], ["low"])
KINDS = about({"anyOf": [given.REFUND, given.HOLD]}, {"do": "refund", "amount": 9}, {"do": "hold", "level": "low"})
NOTED = calls(("escalate", {"note": "a b c"}))
TOOLS = [NOTED, NOTED, PAY, calls(("refund", {"amount": 9})), given.PROSE[0]], ExpectedReply(tools=given.TOOLS)
ONLY_TOOL = [PAY, calls(("refund", {"amount": 9}))], ExpectedReply(tools={"refund": record(amount=NUMBER)})
TWICE = [calls(given.OSLO, given.ROME), calls(given.OSLO)], ExpectedReply(tools=given.TOOLS)


def scored_right(chat, outcome):
    replies, expected = chat
    typed = (each if isinstance(each, str | ToolCalls) else JsonReply(each) for each in replies)
    decisions = Decisions({str(at): each for at, each in enumerate(typed)}, expected)
    answers, _ = decisions.ballots(20_000)
    decision = decision_in(outcome, expected, decisions.voted_on, sorted(set(answers.values())))
    return [int(voter) for voter, answer in sorted(answers.items()) if answer == decision]


@pytest.mark.parametrize(
    ("chat", "outcome", "right"),
    [
        (ONE, "High", [1, 2]),
        (ONE, "severe", []),
        (ONE, {"it": "low"}, [0]),
        (ONE, json.dumps({"why": "So.", "it": "low", "p": 0.5}), [0]),
        (FLAGS, False, [1]),
        (TWO, {"why": "So.", "it": {"level": "LOW", "ok": False}}, [1]),
        (TWO, {"it": {"level": "high", "ok": False}}, []),
        (AMOUNTS, {"it": {"ok": True}}, [0, 1]),
        (TAGS, {"it": ["low", "high"]}, [0]),
        (TAGS, "low, high", [0]),
        (KINDS, {"it": {"do": "hold", "level": "low"}}, [1]),
        (KINDS, {"it": {"do": "refund"}}, [0]),
        (TOOLS, "escalate", [0, 1]),
        (TOOLS, "no tool", [4]),
        (TOOLS, "weather", []),
        (TOOLS, call("weather", city="Oslo"), []),
        (TOOLS, call("refund", amount=9), [3]),
        (TOOLS, {"refund": {"amount": 900.0}}, [2]),
        (TOOLS, {"tool_calls": [{"function": {"name": "refund", "arguments": '{"amount": 9}'}}]}, [3]),
        (ONLY_TOOL, call("refund", amount=9), [1]),
        (ONLY_TOOL, {"amount": 900}, [0]),
        (ONLY_TOOL, 8, []),
        (TWICE, call("weather", city="Oslo"), [1]),
    ],
)
def test_an_outcome_scores_just_the_members_that_made_its_decision(chat, outcome, right):
    assert scored_right(chat, outcome) == right


@pytest.mark.parametrize(
    ("chat", "outcome", "cause"),
    [
        (ONE, "hihg", "not one of"),
        (ONE, {"it": "hihg"}, "not one of"),
        (ONE, {"ti": "high"}, "also voted on"),
        (TWO, "low", "more than one value"),
        (TWO, {"it": {"ok": True}}, "it.level"),
        (AMOUNTS, {"it": {"ok": True, "amount": 9}}, "did not vote on 'it.amount'"),
        (TOOLS, "refund", "differ"),
        (TOOLS, "escalat", "not one of the chat's tools"),
        (TOOLS, call("escalat"), "one of the chat's tools"),
        (TOOLS, {"amount": 9}, "must name its tool"),
        (ONLY_TOOL, "nine", "type"),
        (TWICE, {"weather": [{"city": "Rome"}, {"city": "Oslo"}]}, "only in order"),
    ],
)
def test_an_outcome_that_could_score_wrongly_is_refused(chat, outcome, cause):
    with pytest.raises(InvalidInput, match=cause):
        scored_right(chat, outcome)
