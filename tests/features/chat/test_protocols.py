"""The three protocols ask members the same thing, and each gives the winner in its own shape."""

import json

import pytest

from bench.harness.model_server import Response, calls_tools, completion
from tests.features.chat.conftest import QUESTION

IMAGE = "data:image/png;base64,AAAA"
SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}
TOOL = {"name": "look", "description": "Look at a city."}
FUNCTIONS, TOOLS = [TOOL | {"type": "function", "parameters": SCHEMA}], [TOOL | {"input_schema": SCHEMA}]
ARGUMENTS = '{"city":"Oslo"}'
KEYS = {name: name * 32 for name in "pq"}


def events_of(response):
    names_and_data = (event.splitlines() for event in response.text.strip().split("\n\n"))
    events = {name.removeprefix("event: "): json.loads(data.removeprefix("data: ")) for name, data in names_and_data}
    assert all(event["type"] == name for name, event in events.items())
    return events


async def test_one_conversation_reaches_members_alike_in_every_protocol_and_is_one_item(models, chat_of, monkeypatch):
    monkeypatch.setenv("JURYBOX_CACHE_TTL_SECONDS", "0")
    chat = await chat_of({"city": "Oslo"})
    image = {"type": "image_url", "image_url": {"url": IMAGE}}
    call = {"id": "call00001", "type": "function", "function": {"name": "look", "arguments": ARGUMENTS}}
    request = {
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": [{"type": "text", "text": "Where?"}, image]},
            {"role": "assistant", "content": "Looking.", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "call00001", "content": "Snow"},
            {"role": "user", "content": [image]},
        ],
        "tools": [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}],
        "tool_choice": "auto",
        "parallel_tool_calls": False,
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA}},
        "max_tokens": 100,
        "reasoning_effort": "low",
    }
    replies = [await chat.post(**request)]
    image = {"type": "input_image", "image_url": IMAGE, "detail": "auto"}
    replies.append(
        await chat.respond(
            instructions="Be brief.",
            input=[
                {"role": "user", "content": [{"type": "input_text", "text": "Where?"}, image]},
                {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"},
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Looking."}]},
                {"type": "function_call", "call_id": "x", "name": "look", "arguments": ARGUMENTS},
                {
                    "type": "function_call_output",
                    "call_id": "x",
                    "output": [{"type": "input_text", "text": "Snow"}, image],
                },
            ],
            tools=[TOOL | {"type": "function", "parameters": SCHEMA}],
            tool_choice="auto",
            parallel_tool_calls=False,
            text={"format": {"type": "json_schema", "name": "reply", "strict": True, "schema": SCHEMA}},
            max_output_tokens=100,
            reasoning={"effort": "low"},
            store=False,
            include=["reasoning.encrypted_content"],
        )
    )
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    said = [
        {"type": "thinking", "thinking": "Hmm.", "signature": "sealed"},
        {"type": "text", "text": "Looking."},
        {"type": "tool_use", "id": "y", "name": "look", "input": {"city": "Oslo"}},
    ]
    result = {"type": "tool_result", "tool_use_id": "y", "content": [{"type": "text", "text": "Snow"}, image]}
    replies.append(
        await chat.message(
            system=[{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
            messages=[
                {"role": "user", "content": [{"type": "text", "text": "Where?"}, image]},
                {"role": "assistant", "content": said},
                {"role": "user", "content": [result]},
            ],
            tools=[TOOL | {"input_schema": SCHEMA}],
            tool_choice={"type": "auto", "disable_parallel_tool_use": True},
            output_config={"format": {"type": "json_schema", "schema": SCHEMA}, "effort": "low"},
        )
    )
    assert [each.body for each in models.requests] == [request | {"model": "a"}] * 3
    assert len({(await chat.stored(reply.json()))["item"] for reply in replies}) == 1


async def test_a_stream_ends_in_the_whole_reply(chat_of):
    chat, once = await chat_of(calls_tools(("look", ARGUMENTS))), {"Idempotency-Key": "once"}
    events = events_of(await chat.respond(once, stream=True, tools=FUNCTIONS))
    response = events["response.completed"]["response"]
    assert [event["sequence_number"] for event in events.values()] == list(range(7))
    assert events["response.function_call_arguments.delta"]["delta"] == response["output"][0]["arguments"] == ARGUMENTS
    events = events_of(await chat.message(once, stream=True, tools=TOOLS))
    assert events["content_block_delta"]["delta"]["partial_json"] == ARGUMENTS
    assert events["message_delta"]["delta"]["stop_reason"] == "tool_use"
    assert events["message_start"]["message"]["jurybox"]["votes"] == response["jurybox"]["votes"] == 1


@pytest.mark.slow
async def test_whole_replies_are_valid_by_the_sdks_own_types(chat_of):
    from anthropic.types import Message
    from openai.types.responses import Response as SdkResponse

    chat = await chat_of(calls_tools(("look", ARGUMENTS), content="Looking."))
    response = SdkResponse.model_validate((await chat.respond(tools=FUNCTIONS)).json())
    message = Message.model_validate((await chat.message(tools=TOOLS)).json())
    assert (response.output_text, response.output[1].arguments) == ("Looking.", ARGUMENTS)
    assert (message.content[0].text, message.content[1].input) == ("Looking.", {"city": "Oslo"})


async def test_a_response_is_continued_by_its_own_key_alone_and_without_its_instructions(models, chat_of):
    chat = await chat_of("42", api_keys=",".join(f"{name}:{secret}:spend" for name, secret in KEYS.items()))
    own, other = ({"x-api-key": secret} for secret in KEYS.values())
    first = (await chat.respond(own, instructions="Be brief.")).json()
    again = {"role": "user", "content": "Sure?"}
    by_reference = {"input": [*QUESTION, {"type": "item_reference", "id": first["output"][0]["id"]}, again]}
    for body in ({"previous_response_id": first["id"], "input": "Sure?"}, by_reference):
        assert (await chat.respond(own | {"Cache-Control": "no-cache"}, **body)).status_code == 200
        assert models.requests.pop().body["messages"] == [*QUESTION, {"role": "assistant", "content": "42"}, again]
        assert (await chat.respond(other, **body)).status_code == 400


async def test_a_thread_is_continued_with_its_system_prompt_and_tools(models, chat_of):
    chat = await chat_of("42")
    tools, again = [TOOL | {"input_schema": SCHEMA}], {"role": "user", "content": "Sure?"}
    first = (await chat.message(system="Be brief.", tools=tools, thread={"type": "create"})).json()
    await chat.message(messages=[again], thread={"type": "continue", "previous_message_id": first["id"]})
    opening, continued = (request.body for request in models.requests)
    assert continued == opening | {"messages": [*opening["messages"], {"role": "assistant", "content": "42"}, again]}


async def test_words_beside_calls_are_left_out_only_where_json_was_asked_for(chat_of):
    chat = await chat_of(calls_tools(("look", ARGUMENTS), content="Looking."))
    tools = [{"type": "function", "function": TOOL}]
    replies = [await chat.complete(tools=tools, response_format={"type": kind}) for kind in ("text", "json_object")]
    assert [reply["choices"][0]["message"]["content"] for reply in replies] == ["Looking.", None]


async def test_content_in_parts_is_given_as_its_text(chat_of):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}, {"type": "text", "text": "42"}]
    assert (await (await chat_of(completion(parts))).complete())["choices"][0]["message"]["content"] == "42"


async def test_cached_and_reasoning_tokens_are_summed_over_the_members_that_were_called(chat_of):
    details = {"prompt_tokens_details": {"cached_tokens": 30}, "completion_tokens_details": {"reasoning_tokens": 5}}
    chat = await chat_of(completion("42", **details), completion("42", **details), "42")
    usage, repeat = (await chat.complete())["usage"], (await chat.complete())["usage"]
    assert [usage[name] for name in details] == [{"cached_tokens": 60}, {"reasoning_tokens": 10}]
    assert not details.keys() & repeat.keys()
    usage = (await chat.respond(input="Again?")).json()["usage"]
    assert (usage["input_tokens_details"]["cached_tokens"], usage["output_tokens_details"]["reasoning_tokens"]) == (
        60,
        10,
    )
    usage = (await chat.message()).json()["usage"]
    assert (usage["input_tokens"], usage["cache_read_input_tokens"], usage["output_tokens"]) == (240, 60, 60)


async def test_text_that_the_callers_own_limit_cut_off_is_voted_on(chat_of):
    chat = await chat_of(*(completion(word, finish_reason="length") for word in ("No", "Yes", "Yes")))
    (choice,) = (await chat.complete(max_tokens=1))["choices"]
    assert (choice["message"]["content"], choice["finish_reason"]) == ("Yes", "length")
    assert (await chat.respond(max_output_tokens=1)).json()["incomplete_details"] == {"reason": "max_output_tokens"}
    assert (await chat.message(max_tokens=1)).json()["stop_reason"] == "max_tokens"
    tools = [{"type": "function", "function": TOOL}]
    assert [(await chat.post(**body)).status_code for body in ({}, {"max_tokens": 1, "tools": tools})] == [422, 422]


async def test_text_that_a_members_lower_limit_cut_off_is_a_failed_seat(chat_of):
    chat = await chat_of((completion("4", finish_reason="length"), {"max_tokens": 1}), "42", "42")
    assert (await chat.complete(max_tokens=50))["jurybox"]["failed"] == [{"voter": "a", "cause": "truncated"}]


@pytest.mark.slow
async def test_twenty_alternatives_for_each_token_are_not_too_large(chat_of):
    reply, token = completion("42"), {"token": "word", "logprob": -0.123456789, "bytes": [119, 111, 114, 100]}
    logprobs = reply.body["choices"][0]["logprobs"] = {"content": [token | {"top_logprobs": [token] * 20}] * 1000}
    assert len(json.dumps(reply.body)) > 2**20
    answer = await (await chat_of(reply, reply)).complete(logprobs=True, top_logprobs=20)
    assert answer["choices"][0]["logprobs"] == logprobs


async def test_max_completion_tokens_reaches_each_member_under_a_name_that_it_takes(models, chat_of):
    def like_openai(request):
        refusal = Response({"error": {"message": "Unsupported parameter: 'max_tokens'."}}, 400)
        return refusal if "max_tokens" in request.body else "42"

    assert (await (await chat_of("42", like_openai)).complete(max_completion_tokens=70))["jurybox"]["votes"] == 2
    ollama, openai = (models.requests_to(name)[-1].body for name in "ab")
    assert (ollama["max_tokens"], "max_completion_tokens" in ollama, openai["max_completion_tokens"]) == (70, False, 70)
