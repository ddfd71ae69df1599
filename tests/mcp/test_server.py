import json
import sys

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

from jurybox.core.voting import RULES, InvalidInput
from jurybox.mcp.tools import TOOLS

pytestmark = pytest.mark.slow

SERVER = StdioServerParameters(command=sys.executable, args=["-c", "from jurybox.cli.main import main; main()", "mcp"])
PROFILE = {
    "candidates": ["A", "B", "C"],
    "ballots": [
        {"kind": "distribution", "distribution": {"B": 0.7, "A": 0.3}, "weight": 2},
        {"kind": "distribution", "distribution": {"C": 0.6, "B": 0.4}},
    ],
}


def call(tool, *ballots, **arguments):
    return TOOLS[tool].call({"profile": {"candidates": ["a", "b", "c"], "ballots": list(ballots)}, **arguments})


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


def test_a_tie_is_broken_by_name_by_default_and_still_shown():
    result = call("plurality", {"ranking": ["b"]}, {"ranking": ["a"]})
    assert (result["status"], result["winners"], result["winner"]) == ("tie", ["a", "b"], "a")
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
