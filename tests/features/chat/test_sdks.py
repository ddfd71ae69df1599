"""The official SDK and an agent framework, with only `base_url` and `model` changed, against a real server."""

import json

import pytest
from pydantic import BaseModel

from bench.harness.model_server import ModelServer, calls_tools, write_ensembles
from bench.harness.services import Server
from tests.features.chat.conftest import QUESTION

pytestmark = pytest.mark.slow


class Weather(BaseModel):
    city: str
    degrees: int


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    with ModelServer() as models:
        path = write_ensembles(folder, {"undecided": "error"}, jury=[models.member(name) for name in "abc"])
        with Server(database_url=f"sqlite:///{folder}/jurybox.db", ensembles=path, cache_ttl_seconds=0) as server:
            yield models, f"{server.url}/v1"


@pytest.fixture
def answer(served):
    def script(*steps):
        served[0].requests.clear()
        for name, step in zip("abc", steps, strict=True):
            served[0].script(name, step)
        return served[0]

    return script


@pytest.fixture
def sdk(served):
    from openai import OpenAI

    with OpenAI(base_url=served[1], api_key="unused") as client:
        yield client


def test_plain_and_streamed(sdk, answer):
    answer("41", "It is \\boxed{42}", "42")
    reply = sdk.chat.completions.create(model="jury", messages=QUESTION)
    assert (reply.choices[0].message.content, reply.jurybox["votes"]) == ("It is \\boxed{42}", 2)
    chunks = sdk.chat.completions.create(model="jury", messages=QUESTION, stream=True)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "It is \\boxed{42}"
    assert [model.id for model in sdk.models.list()] == [sdk.models.retrieve("jury").id] == ["jury"]


def test_parse(sdk, answer):
    answer({"city": "Oslo", "degrees": 9}, {"degrees": 3, "city": "Oslo"}, {"city": "Oslo", "degrees": 3})
    reply = sdk.chat.completions.parse(model="jury", messages=QUESTION, response_format=Weather)
    assert reply.choices[0].message.parsed == Weather(city="Oslo", degrees=3)


def test_several_tool_calls_are_assembled_from_a_stream(sdk, answer):
    both = calls_tools(("weather", {"city": "Oslo"}), ("weather", {"city": "Rome"}))
    answer("I do not know.", both, both)
    tools = [{"type": "function", "function": {"name": "weather"}}]
    with sdk.chat.completions.stream(model="jury", messages=QUESTION, tools=tools) as stream:
        calls = stream.get_final_completion().choices[0].message.tool_calls
    assert [json.loads(call.function.arguments)["city"] for call in calls] == ["Oslo", "Rome"]


def test_errors_are_the_sdks_own_and_an_undecided_vote_is_not_retried(sdk, answer):
    import openai

    models = answer("1", "2", "3")
    with pytest.raises(openai.UnprocessableEntityError) as undecided:
        sdk.chat.completions.create(model="jury", messages=QUESTION)
    assert (undecided.value.code, len(models.requests)) == ("undecided", 3)
    with pytest.raises(openai.BadRequestError) as refused:
        sdk.chat.completions.create(model="jury", messages=QUESTION, n=2)
    assert refused.value.param == "n"


@pytest.mark.parametrize("streamed", [False, True])
async def test_an_agent_with_a_tool_and_a_typed_result(served, answer, streamed):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    def member(city, error=0):
        def step(request):
            if request.body["messages"][-1]["role"] != "tool":
                return calls_tools(("temperature", {"city": city}))
            return calls_tools(("final_result", {"city": "Oslo", "degrees": int(request.user) + error}))

        return step

    answer(member("Bergen"), member("Oslo", error=10), member("Oslo"))
    provider = OpenAIProvider(base_url=served[1], api_key="unused")
    agent, looked_up = Agent(OpenAIChatModel("jury", provider=provider), output_type=Weather), []

    @agent.tool_plain
    def temperature(city: str) -> int:
        looked_up.append(city)
        return 3

    if streamed:
        async with agent.run_stream("How cold is Oslo?") as run:
            result = await run.get_output()
    else:
        result = (await agent.run("How cold is Oslo?")).output
    assert (result, looked_up) == (Weather(city="Oslo", degrees=3), ["Oslo"])
