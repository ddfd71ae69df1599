import json
import sys

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

from jurybox.core.voting import RULES, InvalidInput, Limits
from jurybox.mcp.tools import TOOLS
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

SERVER = StdioServerParameters(command=sys.executable, args=["-m", "jurybox", "mcp"], cwd=ROOT / "app")
PROFILE = {
    "candidates": ["A", "B", "C"],
    "ballots": [
        {"kind": "distribution", "distribution": {"B": 0.7, "A": 0.3}, "weight": 2},
        {"kind": "distribution", "distribution": {"C": 0.6, "B": 0.4}},
    ],
}


def call(tool, *ballots, **arguments):
    return TOOLS[tool].call(
        {"profile": {"candidates": ["a", "b", "c"], "ballots": list(ballots)}, **arguments}, Limits()
    )


async def test_the_official_client_lists_and_calls_every_tool_over_stdio():
    async with Client(SERVER) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == [
            *["borda", "copeland", "condorcet", "approval", "stv", "opinion_pool", "plurality", "majority"],
            *["aggregate_rule", "analysis"],
        ]
        for tool in tools:
            arguments = {"profile": PROFILE} | ({"rule": "schulze"} if tool.name == "aggregate_rule" else {})
            Draft202012Validator(tool.input_schema).validate(arguments)
            assert tool.input_schema["additionalProperties"] is False
            reply = await client.call_tool(tool.name, arguments)  # the client checks it against the output schema
            assert reply.structured_content == json.loads(reply.content[0].text)
            assert reply.structured_content["winner"] == "B"

        misspelt = await client.call_tool("borda", {"profile": PROFILE, "tiebreak": "none"})
        assert misspelt.is_error
        assert "Did you mean 'tie_break'?" in misspelt.content[0].text
        assert (await client.call_tool("bord", {})).is_error


async def test_the_setting_that_a_refusal_names_is_read():
    async with Client(SERVER.model_copy(update={"env": {"JURYBOX_MAX_WORK": "100"}})) as client:
        refusals = [await client.call_tool(name, {"profile": PROFILE}) for name in ("borda", "analysis")]
    assert all("100 (JURYBOX_MAX_WORK)" in refusal.content[0].text for refusal in refusals)


def parts_of(value):
    yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts_of(inner)


async def test_the_schemas_are_plain_and_still_admit_all_that_the_tools_take():
    formula = {"all": ["p", {"not": {"any": ["q", {"not": "p"}]}}]}
    judgements = {"ballots": [{"judgements": {"p": True, "q": False}}]}
    async with Client(SERVER) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        for part in parts_of([tool.model_dump() for tool in tools.values()]):
            assert not (isinstance(part, dict) and {"$ref", "$defs"} & part.keys())
            assert not (isinstance(part, int | float) and abs(part) > 2**53)
            assert not (isinstance(part, str) and len(part) > 2048)

        calls = [(name, {"profile": PROFILE, "seed": seed}) for name in tools for seed in (-(2**63), 2**64 - 1)]
        calls = [(name, given | {"rule": "borda"} if name == "aggregate_rule" else given) for name, given in calls]
        recursive = {"profile": judgements, "rule": "premise_wise", "options": {"conclusion": formula}}
        calls.append(("aggregate_rule", recursive))
        for name, arguments in calls:
            Draft202012Validator(tools[name].input_schema).validate(arguments)
            reply = await client.call_tool(name, arguments)
            assert not reply.is_error, reply.content
            quoted = {key: json.dumps(value) if isinstance(value, dict) else value for key, value in arguments.items()}
            assert await client.call_tool(name, quoted) == reply

        broken = await client.call_tool("borda", {"profile": '{"ballots": ['})
        assert (broken.is_error, broken.content[0].text.startswith("profile")) == (True, True)


def test_a_tie_is_left_unbroken_by_default():
    result = call("plurality", {"ranking": ["b"]}, {"ranking": ["a"]})
    assert (result["status"], result["winners"], result["winner"]) == ("tie", ["a", "b"], None)
    assert result.keys() >= {"rule", "winners", "winner", "ranking", "scores", "tie_break", "note"}


def test_a_runoff_hides_no_tie():
    cycle = [{"ranking": list(order)} for order in ("abc", "bca", "cab")]
    assert call("stv", *cycle)["winners"] == ["a", "b", "c"]


def test_the_analysis_tells_when_the_rule_chose_the_winner():
    blocs = [{"ranking": list("abc"), "weight": 3}, {"ranking": list("bca"), "weight": 2}]
    analysis = call("analysis", *blocs)
    assert (analysis["winners_by_rule"]["plurality"], analysis["winners_by_rule"]["borda"]) == (["a"], ["b"])
    assert analysis["rules_agree"] is False


def test_no_ballots_elect_nobody():
    assert call("borda")["winner"] is None


def test_decimal_weights_tie_exactly():
    ballots = [{"ranking": [name], "weight": weight} for name, weight in (("a", 0.1), ("a", 0.2), ("b", 0.3))]
    assert call("condorcet", *ballots)["reason"] == "pairwise_tie"


def test_aggregate_rule_reaches_every_rule_that_needs_no_storage():
    schema = TOOLS["aggregate_rule"].arguments.model_json_schema()
    assert set(schema["properties"]["rule"]["enum"]) == set(RULES) - {"jury"}
    assert call("aggregate_rule", {"choice": "c"}, rule="threshold", options={"min_weight": 1})["winner"] == "c"


@pytest.mark.parametrize("arguments", [{"seed": "1"}, {"rule": "plurality"}, {"panel": "gate"}])
def test_arguments_are_strict(arguments):
    with pytest.raises(InvalidInput):
        call("borda", {"ranking": ["a"]}, **arguments)
