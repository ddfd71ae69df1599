"""Five SDKs each run a loop of three tool calls and a typed result, with only the address and the model changed.

The members refuse what Gemini, DeepSeek and Mistral refuse. A different one is outvoted in each turn.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pydantic import BaseModel

from bench.harness.model_server import (
    ModelServer,
    calls_tools,
    like_deepseek,
    like_gemini,
    like_mistral,
    write_ensembles,
)
from bench.harness.services import Server

pytestmark = pytest.mark.slow

KEY = "k" * 32
PROMPT = "Which of three cities is warmest?"
CITIES = ["Oslo", "Rome", "Lima"]
PROVIDERS = {"gemini": like_gemini, "deepseek": like_deepseek, "mistral": like_mistral}
streamed_or_not = pytest.mark.parametrize("streamed", [False, True])


class Weather(BaseModel):
    city: str
    degrees: int


RESULT = Weather(city="Lima", degrees=6)


def member(seat):
    """Return a step that looks up each city in turn and then sums the results. It errs in one turn, by its seat."""

    def step(request):
        results = [int(each["content"]) for each in request.body["messages"] if each["role"] == "tool"]
        errs = len(results) % len(PROVIDERS) == seat
        if len(results) < len(CITIES):
            city = "Atlantis" if errs else CITIES[len(results)]
            return calls_tools(("temperature", {"city": city}), content="Let me look.")
        assert "degrees" in json.dumps(request.body), "The member was not given the result's schema."
        result = {"city": "Lima", "degrees": sum(results) + errs}
        others = {tool["function"]["name"] for tool in request.body["tools"]} - {"temperature"}
        return calls_tools((others.pop(), result)) if others else result

    return step


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents")
    with ModelServer() as models:
        members = [models.member(name, like(member(seat))) for seat, (name, like) in enumerate(PROVIDERS.items())]
        path = write_ensembles(folder, jury=members)
        with Server(
            database_url=f"sqlite:///{folder}/jurybox.db", ensembles=path, api_keys=f"agent:{KEY}:spend+read"
        ) as server:
            yield server


@pytest.fixture(autouse=True)
def _every_seat_votes_in_every_turn(server, monkeypatch):
    for name, value in {
        "OPENAI_BASE_URL": f"{server.url}/v1",
        "OPENAI_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": server.url,
        "ANTHROPIC_API_KEY": KEY,
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "LANGSMITH_TRACING": "false",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    with server.client(headers={"x-api-key": KEY}) as http:

        def elections():
            return {each["id"] for each in http.get("/v1/elections?limit=100").raise_for_status().json()["items"]}

        before = elections()
        yield
        turnouts = [http.get(f"/v1/elections/{each}").json()["turnout"] for each in elections() - before]
    assert [turnout["counted"] for turnout in turnouts] == [len(PROVIDERS)] * (len(CITIES) + 1)


@pytest.fixture
def cities():
    return []


@pytest.fixture
def temperature(cities):
    def temperature(city: str) -> str:
        """Return a city's temperature."""
        cities.append(city)
        return str(len(cities))

    return temperature


@pytest.mark.parametrize("mode", ["whole", "streamed", "by previous_response_id"])
async def test_openais_agents_sdk(temperature, cities, mode):
    from agents import Agent, Runner, function_tool, set_default_openai_client, set_tracing_disabled
    from openai import AsyncOpenAI

    set_tracing_disabled(True)
    agent = Agent(
        "forecaster", instructions="Be brief.", model="jury", tools=[function_tool(temperature)], output_type=Weather
    )
    async with AsyncOpenAI() as client:  # The SDK's own client would outlive this test's event loop.
        set_default_openai_client(client, use_for_tracing=False)
        if mode == "streamed":
            run = Runner.run_streamed(agent, PROMPT)
            async for _ in run.stream_events():
                pass
        else:
            run = await Runner.run(agent, PROMPT, auto_previous_response_id=mode != "whole")
    assert (run.final_output, cities) == (RESULT, CITIES)


@streamed_or_not
@pytest.mark.parametrize("provider", ["openai", "openai-chat", "anthropic"])
async def test_pydantic_ai(temperature, cities, provider, streamed):
    from pydantic_ai import Agent

    async with Agent(f"{provider}:jury", tools=[temperature], output_type=Weather) as agent:
        if streamed:
            async with agent.run_stream(PROMPT) as run:
                result = await run.get_output()
        else:
            result = (await agent.run(PROMPT)).output
    assert (result, cities) == (RESULT, CITIES)


@pytest.mark.parametrize("options", [{}, {"streaming": True}, {"use_responses_api": True}])
def test_langchain(temperature, cities, options):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(model="jury", **options), [temperature], response_format=Weather)
    assert (agent.invoke({"messages": [PROMPT]})["structured_response"], cities) == (RESULT, CITIES)


@streamed_or_not
def test_anthropics_sdk(temperature, cities, streamed):
    from anthropic import Anthropic, beta_tool

    with Anthropic() as client:
        runner = client.beta.messages.tool_runner(
            model="jury",
            max_tokens=1024,
            messages=[{"role": "user", "content": PROMPT}],
            tools=[beta_tool(temperature)],
            output_format=Weather,
            stream=streamed,
        )
        assert (runner.until_done().parsed_output, cities) == (RESULT, CITIES)


@pytest.mark.skipif(
    not (shutil.which("node") and Path(os.environ.get("NODE_PATH", ""), "ai").is_dir()),
    reason="NODE_PATH does not name a folder with Vercel's AI SDK, which .ci/run installs.",
)
@pytest.mark.parametrize(
    ("provider", "mode"),
    [("openai", "whole"), ("openai", "streamed"), ("openai", "result by tool"), ("anthropic", "streamed")],
)
def test_vercels_ai_sdk(server, monkeypatch, provider, mode):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{server.url}/v1")
    command = ["node", Path(__file__).with_name("vercel_agent.cjs"), provider, mode, PROMPT]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [RESULT.model_dump(), CITIES]
