import pytest

from bench.harness.model_server import Response, completion
from jurybox.infra.errors import Misconfigured

SPENDER, READER = "s" * 32, "r" * 32


async def test_what_cannot_be_honoured_is_refused_by_name_before_any_call(models, chat_of):
    chat = await chat_of("42")
    cases = {
        "n": {"n": 2},
        "modalities": {"modalities": ["text", "audio"]},
        "veto": {"veto": {"voters": ["a"], "against": "42"}},
        "top": {"top": 2},
        "samples": {"samples": 3},
        "quorum": {"quorum": 2},
        "options": {"options": {"max_error": 0.1}},
        "cache": {"cache": False},
        "tools[0].type": {"tools": [{"type": "web_search"}]},
        "models": {"models": ["another"]},
        "messages": {"messages": [{"role": "user", "content": "x" * 200_001}]},
        "messages[0].role": {"messages": [{"content": "Hello"}]},
        "jurybox.rule": {"jurybox": {"rule": "borda"}},
    }
    responses = [await chat.post(**body) for body in cases.values()]
    assert [(each.status_code, each.json()["error"]["param"]) for each in responses] == [(400, name) for name in cases]
    assert not models.requests


async def test_every_refusal_has_openais_shape(chat_of):
    chat = await chat_of("42", api_keys=f"app:{SPENDER}:spend,viewer:{READER}:read", max_body_bytes=2000)
    spender, reader = ({"Authorization": f"Bearer {key}"} for key in (SPENDER, READER))
    responses = [
        await chat.post(),
        await chat.api.get("/v1/models", headers=reader),
        await chat.post(spender, model="pannel"),
        await chat.api.get("/v1/chat/completions"),
        await chat.post(spender, user="x" * 3000),
        await chat.api.post("/v1/chat/completions", content="{}", headers=spender),
        await chat.api.get("/v1/responses/resp_1", headers=spender),
    ]
    assert [response.status_code for response in responses] == [401, 403, 404, 405, 413, 415, 404]
    for response in responses:
        assert response.headers["Content-Type"] == "application/json"
        assert list(response.json()["error"]) == ["message", "type", "param", "code"]
    assert "Bearer" in responses[0].headers["WWW-Authenticate"]
    assert "Did you mean 'panel'?" in responses[2].json()["error"]["message"]


@pytest.mark.parametrize(
    ("settings", "where"), [({"rule": "estimate_mean"}, "chat.rule"), ({"options": {"max_error": 0.1}}, "chat.options")]
)
@pytest.mark.slow
async def test_a_vote_that_could_not_be_counted_stops_the_start(chat_of, settings, where):
    with pytest.raises(Misconfigured, match=f"line .*{where}"):
        await chat_of("42", chat=settings)


async def test_what_responses_cannot_honour_is_refused_by_name(models, chat_of):
    chat = await chat_of("42")
    by_id = {"role": "user", "content": [{"type": "input_image", "file_id": "file-1"}]}
    cases = [
        ("tools[0].type", "'web_search'", {"tools": [{"type": "web_search"}]}),
        ("input[0].type", "'computer_call'", {"input": [{"type": "computer_call"}]}),
        ("input[0].content[0]", "file_id", {"input": [by_id]}),
        ("input[0]", "lacks a field", {"input": [{"type": "function_call", "name": "f"}]}),
        ("input[0]", "'msg_1'", {"input": [{"type": "item_reference", "id": "msg_1"}]}),
        ("input", "no message", {"input": []}),
        ("previous_response_id", "'resp_1'", {"previous_response_id": "resp_1"}),
        ("include[0]", "file_search_call", {"include": ["file_search_call.results"]}),
        ("background", "cannot be honoured", {"background": True}),
        ("conversation", "cannot be honoured", {"conversation": "conv_1"}),
        ("truncation", "'auto'", {"truncation": "auto"}),
    ]
    for param, words, body in cases:
        response = await chat.respond(**body)
        error = response.json()["error"]
        assert (response.status_code, error["param"]) == (400, param)
        assert words in error["message"]
    assert not models.requests


async def test_what_messages_cannot_honour_is_refused_by_name_in_anthropics_shape(models, chat_of):
    chat = await chat_of("42")
    by_id = {"type": "image", "source": {"type": "file", "file_id": "file_1"}}
    cases = [
        ("web_search_20250305", {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}),
        ("server_tool_use", {"messages": [{"role": "user", "content": [{"type": "server_tool_use"}]}]}),
        ("'file'", {"messages": [{"role": "user", "content": [by_id]}]}),
        ("prefilled", {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "{"}]}),
        ("thinking", {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
        ("mcp_servers", {"mcp_servers": [{"type": "url", "name": "docs"}]}),
    ]
    for words, body in cases:
        response = await chat.message(**body)
        reply = response.json()
        assert (response.status_code, reply["type"], reply["error"]["type"]) == (400, "error", "invalid_request_error")
        assert words in reply["error"]["message"]
    assert not models.requests


async def test_x_api_key_is_a_key_like_any_other(chat_of):
    chat = await chat_of("42", api_keys=f"app:{SPENDER}:spend,viewer:{READER}:read")
    allowed, *refused = [await chat.message({"x-api-key": key}) for key in (SPENDER, READER, "w" * 32, "")]
    assert allowed.status_code == 200
    kinds = [(each.status_code, each.json()["error"]["type"]) for each in refused]
    assert kinds == [(403, "permission_error"), (401, "authentication_error"), (401, "authentication_error")]


async def test_an_undecided_chat_is_a_422_in_each_protocol_even_if_streamed(chat_of):
    chat = await chat_of("1", "2")
    for send in (chat.post, chat.respond, chat.message):
        response = await send(stream=True)
        reply = response.json()
        assert (response.status_code, reply["error"]["code"], reply["jurybox"]["status"]) == (422, "undecided", "tie")


TOO_LONG = Response({"error": {"message": "Too many tokens.", "code": "context_length_exceeded"}}, 400)
BUSY = Response({"error": {"message": "Busy."}}, 503)


@pytest.mark.parametrize(
    ("replies", "status", "code", "message"),
    [
        ((TOO_LONG, TOO_LONG), 400, "context_length_exceeded", "Too many tokens."),
        ((Response(status=429),) * 2, 429, "rate_limit_exceeded", "Every member failed. a: HTTP 429; b: HTTP 429"),
        (
            (BUSY, Response(status=429)),
            502,
            "no_member_answered",
            "Every member failed. a: HTTP 503: Busy.; b: HTTP 429",
        ),
        (
            (completion("4", finish_reason="length"), Response(status=404)),
            422,
            "undecided",
            "Every member failed. a: truncated; b: HTTP 404",
        ),
    ],
)
async def test_when_every_member_fails_only_what_may_pass_has_a_status_that_sdks_retry(
    chat_of, replies, status, code, message
):
    chat = await chat_of(*replies)
    first, repeat = [await chat.post({"Idempotency-Key": "once"}) for _ in range(2)]
    error = first.json()["error"]
    assert (first.status_code, error["code"], error["message"]) == (status, code, message)
    assert (repeat.status_code, repeat.json()) == (status, first.json())
    assert (await chat.stored(first.json()))["turnout"]["failed"] == 2


@pytest.mark.parametrize(("failure", "cause"), [(TOO_LONG, "HTTP 400: Too many tokens."), (BUSY, "HTTP 503: Busy.")])
async def test_a_chat_that_closes_early_does_not_blame_a_member_that_it_never_asked(chat_of, failure, cause):
    early = {"close": "when_settled", "audit_share": 0}
    chat = await chat_of(failure, failure, "42", chat=early)
    response = await chat.post()
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (422, "undecided")
    assert (await chat.stored(response.json()))["turnout"]["unheard"] == 1
    assert f"2 of 3 seats failed (a: {cause}; b: {cause}). The rest were not asked" in error["message"]
    assert "set `quorum: 1`" in error["message"]

    reply = await (await chat_of(failure, failure, "42", chat=early | {"quorum": 1})).complete()
    assert reply["choices"][0]["message"]["content"] == "42"


async def test_a_chat_that_closes_early_passes_on_a_4xx_once_every_member_has_given_it(chat_of):
    chat = await chat_of(TOO_LONG, chat={"samples": 5, "close": "when_settled", "audit_share": 0})
    reply = (await chat.post()).json()
    assert reply["error"]["code"] == "context_length_exceeded"
    assert (await chat.stored(reply))["turnout"]["unheard"] == 2


async def test_a_reply_names_the_seats_that_failed(chat_of):
    vote = (await (await chat_of("42", TOO_LONG, "42")).complete())["jurybox"]
    assert vote["failed"] == [{"voter": "b", "cause": "HTTP 400: Too many tokens."}]
