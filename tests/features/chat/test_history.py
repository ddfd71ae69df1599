"""Each member gets a history that its provider accepts, whoever wrote the earlier turns."""

import pytest

from bench.harness.model_server import Response, calls_tools, like_deepseek, like_gemini, like_mistral
from jurybox.features.chat.conversation import ToolUse, Turn
from jurybox.features.chat.history import write_messages
from tests.features.chat.conftest import QUESTION

TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]
STAND_IN = "skip_thought_signature_validator"


def looks_at(*cities):
    """Return a step that looks at the next city in each turn."""

    def step(request):
        turn = sum(message["role"] == "tool" for message in request.body["messages"])
        return calls_tools(("look", {"city": cities[turn]}))

    return step


async def loop(chat, turns, **body):
    """Run a tool loop that sends back each winner's message whole, and return the votes."""
    messages, votes = list(QUESTION), []
    for _ in range(turns):
        reply = await chat.complete(messages=messages, tools=TOOLS, **body)
        message = reply["choices"][0]["message"]
        messages += [message, {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "Snow"}]
        votes.append(reply["jurybox"])
    return votes


def own_turns(models):
    """Return, for each earlier turn in the last requests, whether Gemini and DeepSeek got their own reasoning back."""
    gemini, deepseek = (models.requests_to(name)[-1].body["messages"][1::2] for name in "ab")
    signatures = [each["tool_calls"][0]["extra_content"]["google"]["thought_signature"] for each in gemini]
    return [each != STAND_IN for each in signatures], [bool(each["reasoning_content"].strip()) for each in deepseek]


@pytest.mark.parametrize(
    ("lifetime", "expected"), [(60, ([False, True, True], [True, False, True])), (0, ([False] * 3, [False] * 3))]
)
async def test_a_member_gets_its_own_reasoning_back_for_just_the_calls_that_it_made(
    models, chat_of, monkeypatch, lifetime, expected
):
    monkeypatch.setenv("JURYBOX_CACHE_TTL_SECONDS", str(lifetime))
    members = like_gemini(looks_at(*"XBCD")), like_deepseek(looks_at(*"AXCD")), like_mistral(looks_at(*"ABXD"))
    votes = await loop(await chat_of(*members), 4)
    assert [(vote["votes"], vote["failed"]) for vote in votes] == [(2, []), (2, []), (2, []), (3, [])]
    assert own_turns(models) == expected


async def test_only_a_member_that_gave_reasoning_gets_its_own_ids_back(models, chat_of):
    await loop(await chat_of(like_deepseek(looks_at(*"AB")), looks_at(*"AB")), 2)
    ids = [models.requests_to(name)[-1].body["messages"][1]["tool_calls"][0]["id"] for name in "ab"]
    assert [each == "call00001" for each in ids] == [False, True]


async def test_what_a_member_refused_once_is_not_sent_to_it_again(models, chat_of):
    chat = await chat_of(*(like(looks_at(*"ABC")) for like in (like_gemini, like_deepseek, like_mistral)))
    await loop(chat, 3, tool_choice="required", store=False, seed=7)
    assert [len(models.requests_to(name)) for name in "abc"] == [3 + 1, 3 + 1, 3 + 2]
    assert models.requests_to("c")[-1].body["random_seed"] == 7


async def test_a_user_may_speak_straight_after_a_tool(chat_of):
    call = {"id": "toolu_01", "type": "function", "function": {"name": "look", "arguments": ""}}
    messages = [
        {"role": "developer", "content": "Be brief."},
        *QUESTION,
        {"role": "assistant", "tool_calls": [call], "refusal": None, "annotations": []},
        {"role": "tool", "tool_call_id": "toolu_01", "content": "Snow"},
        {"role": "user", "content": "Never mind."},
    ]
    chat = await chat_of(like_gemini("42"), like_deepseek("42"), like_mistral("42"))
    assert (await chat.complete(messages=messages))["jurybox"]["votes"] == 3


async def test_one_callers_unsupported_effort_does_not_drop_the_next_callers(models, chat_of):
    def low_only(request):
        refusal = Response({"error": {"message": "Unsupported value for 'reasoning_effort'."}}, 400)
        return "42" if request.body.get("reasoning_effort", "low") == "low" else refusal

    chat = await chat_of(low_only)
    for effort in ("max", "low"):
        await chat.complete(reasoning_effort=effort)
    assert [request.body.get("reasoning_effort") for request in models.requests] == ["max", None, "low"]


async def test_a_schema_that_is_refused_as_invalid_is_not_weakened(models, chat_of):
    chat = await chat_of(Response({"error": {"message": "Invalid schema for response_format 'reply'."}}, 400))
    response = await chat.post(response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": {}}})
    assert (response.status_code, len(models.requests)) == (400, 1)


async def test_a_call_with_no_id_gets_one(chat_of):
    reply = calls_tools(("look", {}))
    reply.body["choices"][0]["message"]["tool_calls"][0]["id"] = ""
    (choice,) = (await (await chat_of(reply)).complete(tools=TOOLS))["choices"]
    assert choice["message"]["tool_calls"][0]["id"].startswith("call_")


def test_each_result_keeps_its_call_though_ids_repeat_and_results_come_in_any_order():
    def calls(*ids):
        return Turn("assistant", calls=[ToolUse(each, "look", "{}") for each in ids])

    def results(*ids):
        return [Turn("tool", ["Snow"], call_id=each) for each in ids]

    messages = write_messages([calls("x", "y"), *results("y", "x"), calls("x", "x"), *results("x", "x")], {})
    assert [each["tool_call_id"][-1] for each in messages if each["role"] == "tool"] == list("2134")
