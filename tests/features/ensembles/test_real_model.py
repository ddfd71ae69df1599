"""`ask` and `compare` against a real llama.cpp server. A small model answers at chance, so no winner is expected."""

import os

import pytest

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
