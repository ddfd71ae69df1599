"""Every way of asking, against a real llama.cpp server. A small model answers at chance, so no winner is expected.

llama-server -m smol.gguf --alias smol --host 127.0.0.1 --port 18480 -c 4096 -np 4
JURYBOX_TEST_MODEL_URL=http://127.0.0.1:18480/v1 pytest tests/features/ensembles/test_real_model.py
"""

import json
import os
from typing import Literal

import pytest
from pydantic import BaseModel

from bench.harness.model_server import write_ensembles
from bench.harness.services import run_jurybox

URL = os.environ.get("JURYBOX_TEST_MODEL_URL")

# Not a skip, which CI counts as a failure.
__test__ = bool(URL)


@pytest.fixture
async def panel(panel_of):
    local = {"base_url": URL, "model_id": "smol", "json_schema": True, "max_tokens": 400, "timeout_seconds": 300}
    return await panel_of(local | {"name": "plain"}, local | {"name": "strict", "prompt": "You are a strict examiner."})


@pytest.mark.parametrize("choices", [["Paris", "Rome", "Madrid"], None])
async def test_a_real_model_answers_and_its_replies_are_cached(panel, choices):
    election = await panel.ask(question="What is the capital of France?", choices=choices)
    assert election["turnout"]["counted"] == 2, election["replies"]
    assert min(election["usage"]["input_tokens"], election["usage"]["output_tokens"]) > 0
    repeat = await panel.ask(question="What is the capital of France?", choices=choices)
    assert (repeat["scores"], repeat["usage"]["calls"]) == (election["scores"], 0)


async def test_a_real_model_judges_both_orders(panel):
    election = await panel.compare(question="What is 2 + 2?", responses={"right": "It is 4.", "wrong": "It is 5."})
    assert [len(ballot["comparisons"]) for ballot in (await panel.ballots(election)).values()] == [2, 2]


async def test_a_real_model_grades_on_the_scale(panel):
    (election,) = (await panel.grade(question="What is 2 + 2?", response="It is 4."))["items"]
    assert 1 <= election["value"] <= 5, election["replies"]


def test_real_models_judge_a_file_on_labels_and_grades(tmp_path):
    local = {"base_url": URL, "model_id": "smol", "json_schema": True, "max_tokens": 400, "max_in_flight": 4}
    members = [local | {"name": "plain"}, local | {"name": "strict", "prompt": "You are a strict examiner."}]
    (tmp_path / "task.yaml").write_text("criteria: {correct: {labels: [pass, fail]}, clarity: {scale: [1, 5]}}")
    (tmp_path / "sums.csv").write_text("id,question,response\nq1,What is 2 + 2?,It is 4.\n")
    command = "judge", tmp_path / "sums.csv", "--task", tmp_path / "task.yaml", "--yes"
    result = run_jurybox(*command, ensembles=write_ensembles(tmp_path, default=members), data_dir=tmp_path)
    correct, clarity = (set(json.loads(line)["votes"].values()) - {None} for line in result.stdout.splitlines())
    assert correct & {"pass", "fail"}, result.stderr
    assert 1 <= min(clarity) <= max(clarity) <= 5, result.stderr


def test_the_official_sdk_gets_a_real_vote(start_server, tmp_path):
    from openai import OpenAI

    class Capital(BaseModel):
        city: Literal["Paris", "Rome", "Madrid"]

    members = [{"name": name, "base_url": URL, "model_id": "smol", "timeout_seconds": 300} for name in "abc"]
    server = start_server(ensembles=write_ensembles(tmp_path, jury=members))
    messages = [{"role": "user", "content": "What is the capital of France?"}]
    request = {"model": "jury", "messages": messages, "temperature": 0, "max_tokens": 200}
    with OpenAI(base_url=f"{server.url}/v1", api_key="unused") as sdk:
        plain = sdk.chat.completions.create(**request)
        chunks = list(sdk.chat.completions.create(**request, stream=True))
        parsed = sdk.chat.completions.parse(**request, response_format=Capital)
    assert (plain.jurybox["seats"], plain.model) == (3, "smol")
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == plain.choices[0].message.content
    assert isinstance(parsed.choices[0].message.parsed, Capital)
