import pytest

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
        await chat.api.post("/v1/responses", json={}, headers=spender),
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
