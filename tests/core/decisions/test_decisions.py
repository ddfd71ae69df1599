import json
import random
from collections import Counter
from decimal import Decimal

import pytest

from jurybox.core.decisions import Decisions, ExpectedReply, JsonReply, ToolCall, ToolCalls
from jurybox.core.voting import tally

PROSE = [
    "The change is small and all of the tests still pass.",
    "It builds a query from user input without any escaping.",
    "There is an injection in the new search function.",
    "User text reaches the database unquoted, which is unsafe.",
    "The patch opens a hole through the search box.",
    "Nothing here needs a second look from anyone.",
    "I read it twice and have made up my mind.",
]
TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
LEVEL = {"enum": ["low", "high", "severe"]}
UNDECIDED = set()


def record(**properties):
    return {"type": "object", "properties": properties}


def array(items):
    return {"type": "array", "items": items}


def calls(*pairs):
    return ToolCalls(tuple(ToolCall(*pair) for pair in pairs))


def elect(replies, schema=None, tools=None, vote_on=(), rule="plurality"):
    """Hold the vote as a chat does. Return the result, and the position of the chosen reply or None."""
    typed = (each if isinstance(each, str | ToolCalls) else JsonReply(exact(each)) for each in replies)
    by_voter = {str(at): reply for at, reply in enumerate(typed)}
    decisions = Decisions(by_voter, ExpectedReply(schema=schema, tools=tools or {}), vote_on)
    answers, options = decisions.ballots(20_000)
    ballots = [{"answer": answers[voter]} for voter in by_voter]
    rule = "consensus" if decisions.needs_consensus else rule
    result = tally({"rule": rule, "options": options, "profile": {"ballots": ballots}})
    assert not result["turnout"]["failed"]
    if result["winner"] is None:
        return result, None
    return result, int(decisions.choose({str(at): 1 for at in result["details"]["groups"][result["winner"]]}))


def exact(value):
    return json.loads(json.dumps(value), parse_float=Decimal)


def chosen(replies, *arguments, **settings):
    """Return the positions of the replies that are chosen, over every rotation of the members."""
    turns = ((turn, elect(replies[turn:] + replies[:turn], *arguments, **settings)[1]) for turn in range(len(replies)))
    return {(at + turn) % len(replies) for turn, at in turns if at is not None}


def assert_among(found, allowed):
    assert found <= allowed
    assert bool(found) == bool(allowed)


def reasoned(values):
    return [{"why": why, "it": value} for why, value in zip(PROSE, values, strict=False)]


REFUND, HOLD = record(do={"const": "refund"}, amount=NUMBER), record(do={"const": "hold"}, level=LEVEL)
CHECKS = array(record(name=TEXT, ok=FLAG))


def checks(**verdicts):
    return [{"name": name, "ok": bool(ok)} for name, ok in verdicts.items()]


@pytest.mark.parametrize(
    ("schema", "values", "allowed"),
    [
        (LEVEL, ["low", "low", "high", "high", "high"], {2, 3, 4}),
        (LEVEL, ["low", "low", "high", "high", "severe"], UNDECIDED),
        ({"anyOf": [LEVEL, {"type": "null"}]}, ["low", "low", None, None, None], {2, 3, 4}),
        ({"oneOf": [{"const": "go on now"}, {"const": "stop it now"}]}, ["go on now", "stop it now"], UNDECIDED),
        ({"allOf": [{"$ref": "#/$defs/a~1b"}]}, ["go on now", "stop it now"], UNDECIDED),
        ({"$ref": "#/properties/it"}, [1, 2, 2], {1, 2}),
        (NUMBER, [41, 40, 42, 42.0, 43], {2, 3}),
        (NUMBER, [41, 40, 42], UNDECIDED),
        (NUMBER, [0.2, 0.4, 1], {0, 1, 2}),
        (TEXT, ["data", "data", "Data", "Data", "Data"], {2, 3, 4}),
        (TEXT, ["Paris", "Paris", "New York", "New York", "New York"], {2, 3, 4}),
        (TEXT, ["-", "-", "<a>", "", "{}"], {0, 1}),
        (
            TEXT,
            ["这个改动很小而且测试都通过了", "搜索函数里面有一个注入漏洞", "用户输入没有转义就进入数据库"],
            {0, 1, 2},
        ),
        (TEXT, [PROSE[1], PROSE[2], *["Go ahead and ship it."] * 3], {2, 3, 4}),
        (None, ["1", "1", 1, 1, 1], {2, 3, 4}),
        (array(LEVEL), [["low"], ["low"], ["low", "high"], ["high", "low"], ["high", "low"]], {3, 4}),
        (array(FLAG), [[True, False], [True, False], [False, True], [False, True], [False, True]], {2, 3, 4}),
        (array(record(v=LEVEL)), [[{"v": "low"}, {"v": "high"}], [{"v": "high"}, {"v": "low"}]], UNDECIDED),
        (array(TEXT), [PROSE[:1], PROSE[:2], PROSE[:3]], {0, 1, 2}),
        (CHECKS, [checks(a=1, b=0), checks(a=1, b=0), checks(b=1, a=0), checks(a=0, b=1), checks(b=1, a=0)], {2, 3, 4}),
        (CHECKS, [checks(a=1), checks(a=1, b=1, c=1), checks(a=0, b=1), checks(a=0, b=1), checks(a=1, b=1)], {2, 3}),
        (
            {"anyOf": [REFUND, HOLD]},
            [*[{"do": "refund", "amount": 9}] * 2, *({"do": "hold", "level": at} for at in ("low", "high", "high"))],
            {3, 4},
        ),
        ({"anyOf": [REFUND, {"type": "null"}]}, [{"do": "refund", "amount": at} for at in (1, 2)], UNDECIDED),
        (record(a=FLAG, n=NUMBER), [{"a": True, "n": n} for n in (1, 2, 3)], {0, 1, 2}),
        (record(a=FLAG, n=NUMBER), [{"a": n > 1, "n": n} for n in (1, 1, 2, 3, 3)], {3, 4}),
        (record(a=FLAG, b=FLAG, c=FLAG), [{name: name != odd for name in "abc"} for odd in "abc"], UNDECIDED),
    ],
)
def test_a_field_beside_reasoning_is_decided_as_its_kind_demands(schema, values, allowed):
    whole = record(why=TEXT, it=schema) | {"$defs": {"a/b": {"enum": ["go on now", "stop it now"]}}}
    assert_among(chosen(reasoned(values), whole), allowed)


TOOLS = {"refund": record(amount=NUMBER), "escalate": record(note=TEXT), "weather": record(city=TEXT)}
PAY, NOTES = calls(("refund", {"amount": 900})), [calls(("escalate", {"note": note})) for note in PROSE]
OSLO, ROME, BERN = (("weather", {"city": city}) for city in ("Oslo", "Rome", "Bern"))


@pytest.mark.parametrize(
    ("replies", "allowed"),
    [
        ([PAY, PAY, *NOTES[:3]], {2, 3, 4}),
        ([PAY, PAY, *PROSE[:3]], {2, 3, 4}),
        ([PAY, PAY, "7", "seven", "8"], {2, 3}),
        ([PAY, PAY, *NOTES[:2]], UNDECIDED),
        ([PAY, calls(("refund", {"amount": 90})), NOTES[0]], UNDECIDED),
        ([calls(OSLO), calls(OSLO, BERN), calls(OSLO, ROME), calls(ROME, OSLO)], {2, 3}),
        ([calls(*PAY.calls, *PAY.calls), PAY, PAY], {1, 2}),
        ([PAY, PAY, *(calls(OSLO, *note.calls) for note in NOTES[:2]), calls(*NOTES[2].calls, OSLO)], {2, 3, 4}),
    ],
)
def test_the_tools_are_voted_on_before_their_arguments(replies, allowed):
    assert_among(chosen(replies, tools=TOOLS), allowed)


def test_vote_on_binds_the_named_fields_and_frees_the_rest():
    replies = [{"ok": ok, "level": level, "n": n} for ok, level, n in [(True, "low", 1), (True, "high", 2)]]
    schema = record(ok=FLAG, level=LEVEL, n=NUMBER)
    assert chosen(replies, schema, vote_on=["ok"])
    assert not chosen(replies, schema, vote_on=["ok", "n"])
    assert not chosen(replies, schema, vote_on=["misspelt"])
    assert not chosen([PAY, calls(("refund", {"amount": 9}))], tools=TOOLS, vote_on=["refund.amount"])
    assert chosen([calls(OSLO), calls(ROME)], tools=TOOLS, vote_on=["refund.amount"])


def test_each_choice_goes_by_the_rule():
    replies = [{"ok": True, "level": level} for level in ("low", "low", "high", "severe")]
    assert_among(chosen(replies, record(ok=FLAG, level=LEVEL)), {0, 1})
    result, at = elect(replies, record(ok=FLAG, level=LEVEL), rule="majority")
    assert (at, result["reason"], "'level'" in result["note"]) == (None, "no_majority", True)


FRAGMENT = '{"answer": 1}'


@pytest.mark.parametrize(
    ("replies", "allowed", "status"),
    [
        (["391", "381", "401"], UNDECIDED, "tie"),
        (["3.1", "3.10", "3.10"], {1, 2}, "decided"),
        (["<done>", "<done>", "<stop>", "{}", "[]"], {0, 1}, "decided"),
        ([f"{PROSE[at // 2 and at]} The answer is {n}." for at, n in enumerate([8, 8, 9, 9, 9])], {2, 3, 4}, "decided"),
        (["Answer:\n```\n42\n```", "42", "41"], {0, 1}, "decided"),
        ([f"Answer: like so\n```\nx = {n}\n```" for n in ("1", "1 + y", "1 + yz")], {0, 1, 2}, "consensus"),
        (["Sure!", *PROSE[1:5]], {1, 2, 3, 4}, "consensus"),
        (["Your refund is complete.", "Your refund is done.", "I sent it."], {0, 1}, "consensus"),
        ([json.dumps(each) for each in reasoned(["yes", "no", "no"])], {1, 2}, "decided"),
        (
            [f"def f():\n    {step}\n    return {FRAGMENT}" for step in ("a()", "b()")] + PROSE[1:4],
            {*range(5)},
            "consensus",
        ),
        ([f"{each} It returns {FRAGMENT}" for each in PROSE[:2]] + PROSE[2:5], {*range(5)}, "consensus"),
    ],
)
def test_plain_replies_go_by_their_answers_or_else_by_consensus(replies, allowed, status):
    assert_among(chosen(replies), allowed)
    assert elect(replies)[0]["status"] == status


def random_layout(rng, leaves, definitions):
    """Return a random schema that holds these leaves, and a function that lays out the leaves' values under it."""
    if len(leaves) == 1 and rng.random() < 0.7:
        ((at, schema),) = leaves
        build = lambda values: values[at]  # noqa: E731
    else:
        leaves, parts = rng.sample(leaves, len(leaves)), {}
        size = rng.randint(1, max(1, len(leaves) - 1))
        for start in range(0, len(leaves), size):
            parts[f"f{rng.getrandbits(32)}"] = random_layout(rng, leaves[start : start + size], definitions)
        schema = record(**{name: part for name, (part, _) in parts.items()})
        build = lambda values: {name: inner(values) for name, (_, inner) in parts.items()}  # noqa: E731
    match rng.randrange(6):
        case 0:
            definitions[name := f"d{len(definitions)}"] = schema
            return {"$ref": f"#/$defs/{name}"}, build
        case 1:
            return {"anyOf": [{"type": "null"}, schema]}, build
        case 2:
            return array(schema), lambda values: [build(values)]
    return schema, build


@pytest.mark.parametrize("seed", range(150))
def test_the_reply_holds_each_choices_winner_whatever_the_names_the_order_and_the_prose(seed):
    rng = random.Random(seed)
    options = [rng.choice([[True, False], ["go on", "stop"], [1, 2, 3]]) for _ in range(rng.randint(1, 3))]
    votes = [tuple(rng.choice([*each, each[0]]) for each in options) for _ in range(rng.randint(1, 7))]
    counts = [Counter(column).most_common(2) for column in zip(*votes, strict=True)]
    is_tied = any(len(count) > 1 and count[0][1] == count[1][1] for count in counts)
    winners = tuple(count[0][0] for count in counts)
    expected = winners if winners in votes and not is_tied else None

    for prose_fields in range(3):
        schemas = [FLAG if each[0] is True else {"enum": each} for each in options] + [TEXT] * prose_fields
        definitions = {}
        schema, build = random_layout(rng, list(enumerate(schemas)), definitions)
        rng.shuffle(votes)
        replies = [{"root": build([*vote, *rng.choices(PROSE[:3], k=prose_fields)])} for vote in votes]
        _, at = elect(replies, record(root=schema) | {"$defs": definitions})
        assert (None if at is None else votes[at]) == expected
